// Streams, tables and Freshet's own relations. A table is a view of the latest rows in its history.
import { digestOf } from '../digest.ts';
import type { Column } from '../sql/database.ts';
import { identifier, identifiers } from '../sql/quote.ts';
import type { InputPlan, InputSpec, ViewPlan } from './catalog.ts';
import { resolveReferences } from './references.ts';
import type { CopyStage } from './stages.ts';
import { type PlanContext, planView } from './view.ts';

const timestamp = 'TIMESTAMP WITH TIME ZONE';

const [text, count, measure] = ['VARCHAR', 'BIGINT', 'DOUBLE'];

function ownStream(name: string, types: Record<string, string>): InputSpec {
  const columns = Object.entries(types).map(([column, type]) => ({ name: column, type, notNull: false }));
  return { name, kind: 'stream', schema: { columns, checks: [], options: {} }, primaryKey: [], mirror: false };
}

export const rejectsId = 'freshet.rejects';
export const sinkRejectsId = 'freshet.sink_rejects';
export const metricsId = 'freshet.metrics';

export const ownStreams: readonly InputSpec[] = [
  ownStream(rejectsId, { stream: text, reason: text, raw: text, origin: text, arrived: timestamp }),
  ownStream(sinkRejectsId, { sink: text, reason: text, raw: text, arrived: timestamp }),
  {
    ...ownStream(metricsId, {
      ts: timestamp,
      kind: text,
      name: text,
      seconds: measure,
      rows: count,
      rows_per_second: measure,
      rejected: count,
      late: count,
      lost: count,
      errors: count,
      steps: count,
      step_ms: measure,
      lag_ms: measure,
      watermark: timestamp,
      watermark_lag_ms: measure,
      backlog_bytes: count,
      memory_bytes: count,
      cpu_pct: measure,
      error: text,
    }),
    // A quiet sample may be written together with the next one, five seconds later.
    watermark: { column: 'ts', delayMs: 10_000 },
    retentionMs: 86_400_000,
  },
];

/** What history holds for each row besides its declared columns, its sequence number and its arrival time. */
export function extraColumns({ name, kind }: InputSpec): Column[] {
  if (name === rejectsId) return [{ name: '_reading', type: 'VARCHAR' }];
  return kind === 'table' ? [{ name: '_deleted', type: 'BOOLEAN' }] : [];
}

export function inputIdOf({ name, kind }: Pick<InputSpec, 'name' | 'kind'>): string {
  return `${kind === 'table' ? 'HISTORY ' : ''}${name.toLowerCase()}`;
}

export function planInput(spec: InputSpec): InputPlan {
  const { name, kind, schema, watermark, primaryKey, retentionMs } = spec;
  const id = inputIdOf(spec);
  const declared = [...schema.columns, ...(kind === 'table' ? extraColumns(spec) : [])];
  const columns = declared.map((column) => ({ name: column.name, type: column.type, field: column.name }));
  const current = kind === 'table' ? name.toLowerCase() : primaryKey.length > 0 ? `KEYS ${id}` : undefined;
  return {
    kind: 'input',
    id,
    name,
    spec,
    current,
    inputs: [id],
    meaning: digestOf(id),
    shape: {
      columns,
      types: { ...Object.fromEntries(columns.map((column) => [column.name, column.type])), _seq: 'BIGINT' },
      key: ['_seq'],
      naturalKey: false,
      arrival: ['_seq'],
      appendOnly: true,
      sequence: '_seq',
      time: watermark && { field: watermark.column, origin: id },
      expiry: retentionMs === undefined ? undefined : { stream: id, effect: 'rows' },
    },
  };
}

/** The view that `input.current` names. */
export async function planCurrent(input: InputPlan, context: PlanContext): Promise<ViewPlan> {
  const { kind, primaryKey, watermark, mirror, schema } = input.spec;
  const key = identifiers(primaryKey);
  const order = watermark && !mirror ? ` ORDER BY ${identifier(watermark.column)} DESC` : '';
  const columns = identifiers(schema.columns.map(({ name }) => name));
  const sql =
    kind === 'table'
      ? `SELECT ${columns} FROM (SELECT DISTINCT ON (${key}) * FROM history${order}) WHERE _deleted IS NULL`
      : `SELECT ${key} FROM history`;
  const { node } = await resolveReferences(await context.syntax.parse(sql), context.syntax, context.timeZone);
  const references = [{ name: input.id, position: undefined, lastWindow: false }];
  const plan = await planView({ id: input.current as string, name: input.name, text: sql, node, references }, context);
  if (kind === 'stream') (plan.stages[0] as CopyStage).output.hashed = plan.shape.columns.map(({ field }) => field);
  // Its ORDER BY only picks the latest row.
  return { ...plan, order: '', shape: { ...plan.shape, order: [] } };
}
