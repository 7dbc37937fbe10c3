import { argumentsOf } from '../sql/ast.ts';
import { type Merge, mergeOf, settledAggregate } from './aggregates.ts';
import { fits, keepRows, tieBreak, windowOver } from './compile-scope.ts';
import {
  type CompileContext,
  combinedExpiry,
  extend,
  type Flow,
  openScope,
  seal,
  unique,
  withinWindow,
  withoutWindow,
} from './flow.ts';
import { type Aggregate, fieldOf, fieldsIn, namesOf, type Windowing } from './operators.ts';
import { listOf, type Sql } from './stages.ts';
import { floorTo, timeLike } from './windows.ts';

interface Call {
  field: string;
  sql: string;
  /** A DISTINCT call has none: what it reads becomes part of the partials' groups. */
  merge: Merge | undefined;
  reads: string[];
}

const groupBy = (fields: string[]): string => (fields.length > 0 ? ` GROUP BY ${fields.join(', ')}` : '');

export async function compileAggregate(aggregate: Aggregate, context: CompileContext): Promise<Flow> {
  const { groups, aggregates } = aggregate;
  const needed = [...groups, ...fieldsIn(aggregates)];
  const hop = sharesPanes(aggregate) ? (aggregate.input as Windowing) : undefined;
  let input = await context.compile(hop?.input ?? aggregate.input, hop ? [...needed, hop.time] : needed);
  if (hop) input = { ...input, window: windowOver(input, hop) };

  const calls: Call[] = [];
  let mergeable = input.appendOnly;
  for (const { field, expression } of aggregates) {
    const call = await settledAggregate(expression, tieBreak(input, false), context.syntax);
    const merge = call.distinct ? undefined : mergeOf(call);
    mergeable &&= !!(merge || call.distinct);
    calls.push({ field, sql: await context.syntax.printExpression(call), merge, reads: fieldsIn(call) });
  }
  const windowed = withinWindow(input, groups);
  const keys = windowed && input.window ? [...groups, input.window.fields.at] : groups;

  let flow: Flow;
  if (hop) flow = await overPanes(input, hop, groups, calls, mergeable, context);
  else if (mergeable) flow = overPartials(input, groups, calls, context);
  else {
    const rows = fits(input, groups) ? input : keepRows(input, groups, needed, context);
    const list = [...keys, ...calls.map(({ sql, field }) => `${sql} AS ${field}`), '1 AS _diff'];
    flow = extend(rows, (state) => `SELECT ${list.join(', ')} FROM (${state})${groupBy(keys)}`);
  }
  const latest = aggregates.find(
    ({ expression }) =>
      expression.function_name === 'max' && argumentsOf(expression).map(fieldOf).join() === input.time?.field,
  );
  return {
    ...flow,
    fields: [...keys, ...namesOf(aggregates)],
    key: groups,
    naturalKey: true,
    arrival: [],
    window: windowed ? input.window : undefined,
    time: groups.includes(input.time?.field ?? '') ? input.time : latest && { field: latest.field },
    expiry: combinedExpiry(input, windowed, true),
  };
}

/** Whether this groups by a HOP that it reads in no other way, so that rows need not be copied to each window. */
function sharesPanes({ input, groups, aggregates }: Aggregate): boolean {
  if (input.kind !== 'window' || input.spec.kind !== 'fixed' || input.spec.slideMs >= input.spec.sizeMs) return false;
  const bounds = [input.fields.start, input.fields.end];
  return (
    groups.some((field) => bounds.includes(field)) && !fieldsIn(aggregates).some((field) => bounds.includes(field))
  );
}

/** SQL that folds rows to partials by `groups` and `time`, merges partials, and finishes them. */
function partials(groups: string[], calls: Call[], time?: string): { fold: Sql; compact: Sql; finals: string[] } {
  const keys = unique([...groups, ...calls.flatMap(({ merge, reads }) => (merge ? [] : reads))]);
  const merging = calls.filter((call): call is Call & { merge: Merge } => !!call.merge);
  const select = (rows: string, timed: string | undefined, values: string[]): string => {
    const list = [...keys, ...(timed ? [`${timed} AS __t`] : []), ...values];
    return `SELECT ${list.length > 0 ? list.join(', ') : 'count(*) AS __rows'} FROM (${rows})${groupBy([...keys, ...(timed ? ['__t'] : [])])}`;
  };
  return {
    fold: (rows) =>
      select(
        rows,
        time,
        merging.map(({ merge, sql, field }) => `${merge.partial(sql)} AS ${field}_part`),
      ),
    compact: (rows) =>
      select(
        rows,
        time && '__t',
        merging.map(({ merge, field }) => `${merge.combine(`${field}_part`)} AS ${field}_part`),
      ),
    finals: calls.map(({ merge, sql, field }) => `${merge?.final(`${field}_part`) ?? sql} AS ${field}`),
  };
}

function overPartials(input: Flow, groups: string[], calls: Call[], context: CompileContext): Flow {
  const at = withinWindow(input, groups) ? input.window?.fields.at : undefined;
  const { fold, compact, finals } = partials(groups, calls, at);
  const list = [...groups, ...(at ? [`__t AS ${at}`] : []), ...finals, '1 AS _diff'].join(', ');
  return openScope(
    input,
    {
      fold,
      compact,
      time: at ? { kind: 'window' } : undefined,
      body: (state, { keep }) =>
        `SELECT ${list} FROM (${state})${at ? ` WHERE ${keep('__t')}` : ''}${groupBy(at ? [...groups, '__t'] : groups)}`,
    },
    { hashed: at ? withoutWindow(input, groups) : groups, at, keeps: 'their partials' },
    context,
  );
}

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/**
 * A pane is a slice of time that no window's edge cuts. A row is folded once, into the pane that ends at
 * `__t`; the windows that hold the pane end at `e`, where `__t <= e <= __t - pane + size`.
 */
async function overPanes(
  upstream: Flow,
  { spec, time, fields }: Windowing,
  groups: string[],
  calls: Call[],
  mergeable: boolean,
  context: CompileContext,
): Promise<Flow> {
  const { slideMs, sizeMs } = spec as Extract<typeof spec, { kind: 'fixed' }>;
  const paneMs = gcd(slideMs, sizeMs);
  const keys = withoutWindow(upstream, groups);
  const read = unique([...keys, ...calls.flatMap(({ reads }) => reads)]);
  const input = seal(upstream, [...read, time], context);
  const [type] = await context.typesOf([time], [input]);
  const pane = `${floorTo(`epoch_us(${time})`, paneMs * 1000)} // 1000 + ${paneMs}`;
  const timed: Sql = (rows) => `FROM (${rows}) WHERE isfinite(${time})`;
  const merged = mergeable ? partials(keys, calls, pane) : undefined;
  const finals = merged?.finals ?? calls.map(({ sql, field }) => `${sql} AS ${field}`);
  const stateKey = input.appendOnly ? undefined : input.key;
  const rowFields = listOf(unique([...read, ...(stateKey ?? [])]));

  const lastEnd =
    paneMs === slideMs ? `__t + ${sizeMs - paneMs}` : `${floorTo(`(__t - ${paneMs})`, slideMs)} + ${sizeMs}`;
  const copies = `range(${Math.ceil(sizeMs / slideMs)}) AS __copies(__back)`;
  const copied = (state: string, keep: Sql): string => `SELECT ${[...keys, fields.at, ...finals].join(', ')}
    FROM (SELECT *, ${lastEnd} - __back * ${slideMs} AS ${fields.at} FROM (${state}), ${copies})
    WHERE ${keep(fields.at)}${paneMs === slideMs ? '' : ` AND ${fields.at} >= __t`}${groupBy([...keys, fields.at])}`;

  // Each window is a column of its own, so a pane's key is looked up once, and not once for each of its windows.
  const merging = merged && calls.every(({ merge }) => merge);
  const abreast = (state: string, ends: number[]): string => {
    const filters = ends.map((end) => ` FILTER (__t BETWEEN ${end - sizeMs + paneMs} AND ${end})`);
    const values = calls.map(
      ({ merge, field }) => `unnest([${filters.map((filter) => merge?.final(`${field}_part`, filter))}]) AS ${field}`,
    );
    const first = `greatest((__t - (${ends[0]}) + ${slideMs - 1}) // ${slideMs}, 0)`;
    const last = `least((${lastEnd} - (${ends[0]})) // ${slideMs}, ${ends.length - 1})`;
    // One bit for each window in which the key has rows.
    const present = `bit_or((2::BIGINT << ${last}) - (1::BIGINT << ${first})) AS __present`;
    const list = [...keys, present, `unnest(range(${ends.length})) AS __window`, ...values];
    return `SELECT * EXCLUDE (__present, __window), (${ends[0]})::BIGINT + __window * ${slideMs} AS ${fields.at}
      FROM (SELECT ${list.join(', ')} FROM (${state})${groupBy(keys)}) WHERE (__present >> __window) & 1 = 1`;
  };
  const bound = (ms: string): string => timeLike(`(${ms}) * 1000`, `NULL::${type}`);
  const bounds = [`${bound(`${fields.at} - ${sizeMs}`)} AS ${fields.start}`, `${bound(fields.at)} AS ${fields.end}`];
  return openScope(
    input,
    {
      fold: (rows) => merged?.fold(timed(rows)) ?? `SELECT ${rowFields}, ${pane} AS __t ${timed(rows)}`,
      compact: merged?.compact,
      stateKey,
      time: { kind: 'window', panes: { paneMs, slideMs, sizeMs } },
      body: (state, { keep, many, ends }) =>
        `SELECT *, ${bounds.join(', ')}, 1 AS _diff FROM (${many && ends && merging ? abreast(state, ends) : copied(state, keep)})`,
    },
    { hashed: keys, at: fields.at, keeps: merged ? 'partials per pane' : 'their rows' },
    context,
  );
}
