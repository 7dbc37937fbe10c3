import { FreshetError } from '../error.ts';
import { file } from './file/connector.ts';
import { gbfs } from './gbfs/connector.ts';
import { gelf } from './gelf/connector.ts';
import { poll } from './poll/connector.ts';
import type { SourceHost, SourceSpec } from './source.ts';
import type { SourceConnector } from './source-connector.ts';

export const sourceConnectors: Readonly<Record<string, SourceConnector>> = {
  file,
  poll,
  gbfs,
  gelf,
};

export function sourceConnector(name: string): SourceConnector {
  const connector = Object.hasOwn(sourceConnectors, name) ? sourceConnectors[name] : undefined;
  if (connector) return connector;
  throw new FreshetError('invalid', `There is no source connector '${name}'`, {
    hint: `Use one of ${Object.keys(sourceConnectors).join(', ')}.`,
  });
}

/** `options` have passed the connector's schema. It throws a FreshetError if they do not fit a `kind`. */
export function sourceSpec(connector: string, options: unknown, kind: SourceHost['kind']): SourceSpec {
  const mirror = sourceConnector(connector).mirrors?.(options as Record<string, unknown>, kind) ?? false;
  return { connector, options, mirror };
}
