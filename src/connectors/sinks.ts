import { lake } from './lake/connector.ts';
import type { SinkConnector } from './sink.ts';
import { webhook } from './webhook/connector.ts';

export const sinkConnectors: Record<string, SinkConnector> = { lake, webhook };
