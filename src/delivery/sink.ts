import { whyOff } from '../connectors/off.ts';
import type { FeedShape, Sink, SinkConnector, SinkHost, SinkMistake, SinkSpec } from '../connectors/sink.ts';
import { sinkConnectors } from '../connectors/sinks.ts';
import { FreshetError } from '../error.ts';
import type { Connection } from '../sql/database.ts';
import { causeOf } from './cause.ts';
import { checkColumnNames } from './columns.ts';
import { RowSink } from './row-sink.ts';

export type { Sink } from '../connectors/sink.ts';
export { runSink } from './run.ts';

export async function checkSink(connection: Connection, spec: SinkSpec, feed: FeedShape): Promise<SinkMistake[]> {
  const connector = connectorOf(spec);
  const mistakes = await connector.check(connection, spec.options, feed);
  if (spec.key && connector.kind === 'bulk') {
    mistakes.push({
      message: `a ${spec.connector} holds every row, so it takes no key`,
      hint: 'For one row per key, read a view with DISTINCT ON.',
    });
  } else if (spec.key) mistakes.push(...checkColumnNames('key', spec.key, feed.columns));
  return mistakes;
}

export function wantsChangedIds(spec: SinkSpec): boolean {
  return connectorOf(spec).kind === 'rows';
}

/** Opens a sink that has passed `checkSink`. One that starts from now takes this moment as now. */
export async function openSink(host: SinkHost): Promise<Sink> {
  const off = whyOff(host.spec.options);
  if (off) {
    host.log.info(`The sink "${host.name}" ${off}`);
    return offSink();
  }
  const connector = connectorOf(host.spec);
  const sink = await redacted(host, () =>
    connector.kind === 'bulk' ? connector.open(host.spec.options, host) : RowSink.open(connector, host),
  );
  return {
    sync: (signal) => redacted(host, () => sink.sync(signal)),
    forget: () => redacted(host, () => sink.forget()),
    close: () => sink.close(),
    get paceMs() {
      return sink.paceMs;
    },
    get deliveredThrough() {
      return sink.deliveredThrough;
    },
  };
}

/** It keeps no progress, and holds no retention back. */
function offSink(): Sink {
  return {
    sync: async () => {},
    forget: async () => [],
    close: async () => {},
    paceMs: 86_400_000,
    deliveredThrough: Infinity,
  };
}

function connectorOf(spec: SinkSpec): SinkConnector {
  return sinkConnectors[spec.connector] as SinkConnector;
}

/** The error's cause is left behind, as it may quote a secret. */
async function redacted<T>(host: SinkHost, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const hint = error instanceof FreshetError ? error.hint : undefined;
    throw new FreshetError('failed', host.redact(causeOf(error)), { hint });
  }
}
