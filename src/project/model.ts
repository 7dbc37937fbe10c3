import type { SinkSpec } from '../connectors/sink.ts';
import type { SourceSpec } from '../connectors/source.ts';
import type { RowSchema } from '../formats/schema.ts';
import type { Span } from './diagnostic.ts';

/** A project's statements, checked one by one. Names match in any letter case. */
export interface Project {
  directory: string;
  timeZone: string;
  /** `CREATE MACRO` statements, each after those that it uses. */
  macros: { name: string; statement: Span }[];
  inputs: InputDefinition[];
  views: ViewDefinition[];
  queries: QueryDefinition[];
  sinks: SinkDefinition[];
  /** Names whose statements have mistakes, so that what reads them is not blamed as well. */
  broken: string[];
  /** Hides the values that options took from the environment. */
  redact(text: string): string;
}

interface Definition {
  name: string;
  /** Where the name stands. */
  span: Span;
}

export interface InputDefinition extends Definition {
  kind: 'stream' | 'table';
  /** Plain JSON with no secrets in it: the data directory keeps a copy. */
  schema: RowSchema;
  primaryKey: string[];
  watermark?: { column: string; delayMs: number };
  retentionMs?: number;
  source?: SourceSpec;
}

export interface ViewDefinition extends Definition {
  select: Span;
  retentionMs?: number;
}

export interface QueryDefinition extends Definition {
  /** `default` is a SQL expression. */
  parameters: { name: string; type: string; default?: string }[];
  select: Span;
}

export interface SinkDefinition extends Definition {
  from: { name: string; span: Span };
  target: SinkSpec;
}
