// Freshet's own counters in Prometheus' text format.
import type { FastifyInstance } from 'fastify';
import type { Measurement } from '../api.ts';
import type { Context } from './context.ts';

type Family = [name: string, help: string, value: (part: Measurement) => number | undefined];

const seconds = (ms: number | undefined): number | undefined => ms && ms / 1000;

/** A name that ends in `_total` is a counter, and any other a gauge. */
const ofParts: Family[] = [
  ['rows_total', 'Rows that a stream or table accepted, a view wrote or a sink delivered.', (part) => part.rows],
  ['rejected_rows_total', "Rows that were rejected, or that a sink's target refused.", (part) => part.rejected],
  ['late_rows_total', 'Rows that arrived behind the watermark.', (part) => part.late],
  ['lost_messages_total', 'Messages that a source lost before it could read them.', (part) => part.lost],
  ['errors_total', 'Failed attempts to read, store or deliver.', (part) => part.errors],
  ['steps_total', 'Steps of an input, refreshes of a view or syncs of a sink.', (part) => part.steps],
  ['step_seconds_total', 'The time that those steps took.', (part) => seconds(part.workMs)],
  [
    'lag_seconds',
    'The longest recent wait from arrival to disk, or from change to delivery.',
    (part) => seconds(part.lagMs),
  ],
  ['watermark_timestamp_seconds', 'The watermark, since the Unix epoch.', (part) => seconds(part.watermark)],
  ['source_backlog_bytes', 'What a source has found and not read yet.', (part) => part.backlogBytes],
  ['failing', '1 while it has an error, else 0.', (part) => Number(part.failing)],
];

const ofProcess: Family[] = [
  ['cpu_seconds_total', 'User and system processor time.', (part) => seconds(part.workMs)],
  ['resident_memory_bytes', 'Resident memory.', (part) => part.memoryBytes],
];

export function metricsRoute(app: FastifyInstance, { freshet }: Context): void {
  app.get('/metrics', async (_request, reply) => {
    const all = freshet.measure();
    const [whole, parts] = [true, false].map((wanted) => all.filter(({ kind }) => (kind === 'process') === wanted));
    const editRefused = Number(freshet.describe().mistakes !== undefined);
    const lines = [
      ...ofParts.flatMap((family) => linesOf('freshet', family, parts)),
      ...linesOf('freshet', ['edit_refused', '1 while the last edit has mistakes, else 0.', () => editRefused], whole),
      ...ofProcess.flatMap((family) => linesOf('process', family, whole)),
    ];
    return reply
      .header('cache-control', 'no-store')
      .type('text/plain; version=0.0.4; charset=utf-8')
      .send(`${lines.join('\n')}\n`);
  });
}

function linesOf(prefix: string, [suffix, help, valueIn]: Family, parts: Measurement[] = []): string[] {
  const name = `${prefix}_${suffix}`;
  const samples = parts.flatMap((part) => {
    const value = valueIn(part);
    // No name can hold a quote, a backslash or a line break.
    const labels = part.kind === 'process' ? '' : `{kind="${part.kind}",name="${part.name}"}`;
    return value === undefined ? [] : `${name}${labels} ${value}`;
  });
  const type = name.endsWith('_total') ? 'counter' : 'gauge';
  return samples.length > 0 ? [`# HELP ${name} ${help}`, `# TYPE ${name} ${type}`, ...samples] : [];
}
