// Decides what decoded rows add to history, by what is already stored: primary keys, frozen windows and mirrors.
import { digestOf } from '../../digest.ts';
import { FreshetError } from '../../error.ts';
import type { Batch, Receipt } from '../../formats/batch.ts';
import type { Decoded } from '../../formats/decoder.ts';
import { visibleRows } from '../../plan/compile.ts';
import type { Connection } from '../../sql/database.ts';
import { jsonObject } from '../../sql/json.ts';
import { identifier, identifiers, literal } from '../../sql/quote.ts';
import { sameKey } from '../views/table.ts';
import type { Views } from '../views/views.ts';
import type { Input } from './input.ts';

export interface Admitted {
  /** The declared columns, `_ordinal` and `_arrived`; for a table, `_deleted` too. */
  rows: string;
  rejects: string | undefined;
  /** Ordinals are below this. */
  span: number;
  outcomes: Decoded['outcomes'];
}

const shownErrors = 10;

export async function admit(
  input: Input,
  batches: Batch[],
  decoded: Decoded,
  views: Views,
  connection: Connection,
): Promise<Admitted> {
  const { spec, current } = input.plan;
  const { rows, rejects, span, outcomes } = decoded;
  if (spec.mirror && !(outcomes[0] instanceof FreshetError)) return mirror(input, decoded, views, connection);
  if (spec.kind === 'table')
    return { rows: `SELECT *, NULL::BOOLEAN AS _deleted FROM (${rows})`, rejects, span, outcomes };
  const { frozenBefore } = input.entry;
  if (!current && frozenBefore === undefined) return { rows, rejects, span, outcomes };

  const time = identifier(spec.watermark?.column ?? '');
  const frozen =
    frozenBefore === undefined || !spec.watermark
      ? 'false'
      : `coalesce(epoch_us(${time}) < ${frozenBefore * 1000}, false)`;
  const late = `SELECT _ordinal, ${literal(`${spec.watermark?.column}: `)} || ${spec.watermark ? time : "''"} || ' is in a window that retention has frozen' AS reason FROM (${rows}) WHERE ${frozen}`;
  const refused = `__refused_${digestOf(input.plan.id)}`;
  let count: number;
  if (current) {
    const key = spec.primaryKey.map(identifier);
    count = await views.read(
      [current],
      async (snapshot) => {
        const seen = visibleRows(snapshot.plan(current).shape, snapshot.near(current, `FROM (${rows})`, key));
        const reason = `${literal(`${spec.primaryKey.join(', ')}: the primary key `)} || concat_ws(', ', ${key}) || ' came before'`;
        return connection.fill(
          refused,
          `${late} UNION ALL SELECT _ordinal, ${reason} FROM (
           SELECT _ordinal, ${key}, min(_ordinal) OVER (PARTITION BY ${key}) < _ordinal AS __again FROM (${rows}) WHERE NOT ${frozen}
         ) AS __new WHERE __again OR EXISTS (FROM (${seen}) AS __old WHERE ${sameKey(key, '__new', '__old')})`,
        );
      },
      { connection },
    );
  } else count = await connection.fill(refused, late);
  if (count === 0) return { rows, rejects, span, outcomes };

  const starts: string[] = [];
  let start = 0;
  for (const [index, outcome] of outcomes.entries()) {
    if (outcome instanceof FreshetError || outcome.accepted === 0)
      start += outcome instanceof FreshetError ? 0 : outcome.rejected;
    else {
      starts.push(`(${index}, ${start}, ${literal(batches[index]?.origin ?? '')})`);
      start += outcome.accepted + outcome.rejected;
    }
  }
  const placed = `FROM ${refused} ASOF JOIN (VALUES ${starts}) AS __batches(item, first, origin) ON _ordinal >= first`;
  const counts = await connection.rows<{ item: number; count: number; reasons: string[]; origin: string }>(
    `SELECT item, origin, count(*)::DOUBLE AS count, arg_min(reason, _ordinal, ${shownErrors}) AS reasons ${placed} GROUP BY ALL`,
  );
  const revised = [...outcomes];
  for (const { item, count, reasons, origin } of counts) {
    const { accepted, rejected, errors } = outcomes[item] as Receipt;
    const shown = [...errors, ...reasons.map((reason) => ({ reason, origin }))].slice(0, shownErrors);
    revised[item] = { accepted: accepted - count, rejected: rejected + count, errors: shown };
  }
  const raw = jsonObject(
    spec.schema.columns.filter(({ generated }) => !generated),
    '__row',
  );
  const more = `SELECT __why.reason, ${raw} AS raw, __why.origin, __row._arrived AS arrived, _ordinal, ${literal(JSON.stringify({ format: 'json' }))} AS reading
    FROM (${rows}) AS __row JOIN (${placed}) AS __why USING (_ordinal)`;
  return {
    rows: `FROM (${rows}) WHERE _ordinal NOT IN (SELECT _ordinal FROM ${refused}) ORDER BY _ordinal`,
    rejects: rejects ? `(${rejects}) UNION ALL BY NAME (${more})` : more,
    span,
    outcomes: revised,
  };
}

/** The batch is the table's whole contents. History gets the rows that differ, and a mark for each key that left. */
async function mirror(input: Input, decoded: Decoded, views: Views, connection: Connection): Promise<Admitted> {
  const { spec, current = '' } = input.plan;
  const key = spec.primaryKey.map(identifier);
  const names = spec.schema.columns.map(({ name }) => name);
  const listed = [decoded.rows, decoded.rejectedColumns(spec.primaryKey) ?? []]
    .flat()
    .map((rows) => `SELECT ${key} FROM (${rows})`);
  // An error such as {"message": "Rate limit"} reads as a record, and would take every key away.
  const keyed = `FROM (${listed.join(' UNION ALL ')}) WHERE COLUMNS(*) IS NOT NULL LIMIT 1`;
  if (decoded.rejects && (await connection.rows(keyed)).length === 0) {
    const why = `no record has a readable ${spec.primaryKey.join(', ')}, so the table stays as it is`;
    return { rows: decoded.rows, rejects: undefined, span: 0, outcomes: [new FreshetError('invalid', why)] };
  }
  const span = await views.read(
    [current],
    (snapshot) => {
      const held = visibleRows(snapshot.plan(current).shape, snapshot.rows(current));
      return connection.fill(
        '__mirrored',
        `SELECT * REPLACE (row_number() OVER (ORDER BY _ordinal, ${key}) - 1 AS _ordinal) FROM (
         SELECT *, NULL::BOOLEAN AS _deleted FROM (SELECT DISTINCT ON (${key}) * FROM (${decoded.rows}) ORDER BY _ordinal DESC) AS __new
         ANTI JOIN (${held}) AS __old ON ${sameKey(names.map(identifier), '__new', '__old')}
         UNION ALL BY NAME
         SELECT ${identifiers(spec.primaryKey)}, true AS _deleted FROM (${held}) AS __old
         ANTI JOIN (${listed.join(' UNION ALL ')}) AS __new ON ${sameKey(key, '__new', '__old')}
       ) ORDER BY _ordinal`,
      );
    },
    { connection },
  );
  return { rows: 'FROM __mirrored', rejects: decoded.rejects, span, outcomes: decoded.outcomes };
}
