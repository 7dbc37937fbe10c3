// The operators that look at many rows at once: window functions, rankings and sessions.
import { ascending, type Expression, type Ordering } from '../sql/ast.ts';
import {
  type CompileContext,
  combinedExpiry,
  extend,
  type Flow,
  openScope,
  seal,
  storedFields,
  withinWindow,
  withoutWindow,
} from './flow.ts';
import { fieldOf, fieldsIn, type Named, namesOf, type Over, type Windowing } from './operators.ts';
import { goesByPosition, sortedFurther } from './row-order.ts';
import { shortlister } from './shortlist.ts';
import { added, listOf, type Sql } from './stages.ts';
import { floorTo, windowedRows } from './windows.ts';

/** Whether the open stage sees whole partitions, so that work on them can join its body. */
export function fits(flow: Flow, partition: string[]): boolean {
  const { hashed, at } = flow.open?.output ?? {};
  if (!hashed || (at && (at !== flow.window?.fields.at || !withinWindow(flow, partition)))) return false;
  return hashed.every((field) => partition.includes(field));
}

/** Starts a stage that keeps rows by partition, or only those that `reduce` leaves. */
export function keepRows(
  upstream: Flow,
  partition: string[],
  needed: string[],
  context: CompileContext,
  reduce?: Sql,
): Flow {
  const input = seal(upstream, needed, context);
  const fields = storedFields(input, needed, context);
  const at = withinWindow(input, partition) ? input.window?.fields.at : undefined;
  const compact = input.appendOnly ? reduce : undefined;
  const pick: Sql = (rows) => `SELECT ${listOf(fields)}${at ? `, ${at} AS __t` : ''} FROM (${rows})`;
  return openScope(
    { ...input, fields },
    {
      fold: (rows, many) => (compact ? compact(pick(rows), many) : pick(rows)),
      compact,
      stateKey: input.appendOnly ? undefined : input.key,
      time: at ? { kind: 'window' } : undefined,
      body: (state, { keep }) => added(at ? `FROM (${state}) WHERE ${keep('__t')}` : state),
    },
    {
      hashed: at ? withoutWindow(input, partition) : partition,
      at,
      keeps: compact ? 'their first rows' : 'their rows',
    },
    context,
  );
}

/** Orders rows that tie: by arrival in the given direction, then by the rest of their key. */
export function tieBreak({ key, arrival }: Flow, latestFirst: boolean): Ordering[] {
  return [...arrival, ...key.filter((field) => !arrival.includes(field))].map((field) => ({
    ...ascending(field),
    ...(latestFirst && arrival.includes(field) && { type: 'DESCENDING' }),
  }));
}

/** Makes a window function give one answer, whatever the order in which its rows are stored. */
function settled(call: Expression, { partition, top }: Over, flow: Flow): Expression {
  const orders = call.orders ?? [];
  if (!goesByPosition(call)) return call;
  const taken = [...partition, ...orders.map(({ expression }) => fieldOf(expression))];
  const latestFirst = orders[0] ? orders[0].type === 'DESCENDING' : top === 1 && partition.length > 0;
  const rest = tieBreak(flow, latestFirst).filter(({ expression }) => !taken.includes(fieldOf(expression)));
  return sortedFurther(call, rest);
}

/** A running or grand total, which would shrink as old rows leave. */
const isTotal = ({ type, start }: Expression): boolean =>
  type === 'WINDOW_AGGREGATE' && start === 'UNBOUNDED_PRECEDING';

export async function compileOver(over: Over, later: string[], context: CompileContext): Promise<Flow> {
  const { partition, top } = over;
  const needed = [...later, ...partition, ...fieldsIn(over.functions)];
  let flow = await context.compile(over.input, needed);
  const calls = over.functions.map(({ expression }) => settled(expression, over, flow));
  const printed: string[] = [];
  for (const call of calls) printed.push(await context.syntax.printExpression(call));
  const windowed = withinWindow(flow, partition);
  const expiry = combinedExpiry(flow, windowed, calls.some(isTotal));
  const first = calls[0] as Expression;
  const shortlist = top === undefined ? undefined : await shortlister(first, partition, top, context.syntax);

  // A ranking within windows reads whole windows anyway, so the groups below it need no result of their own.
  const stage = flow.open;
  if (stage?.time?.kind === 'window' && windowed && stage.output.at === flow.window?.fields.at) {
    stage.output.hashed = stage.output.hashed.filter((field) => partition.includes(field));
  }
  if (!fits(flow, partition)) {
    const reduce: Sql | undefined =
      shortlist && ((rows, many) => `SELECT * FROM (${shortlist(rows, many)}) QUALIFY ${printed[0]} <= ${top}`);
    flow = keepRows(flow, partition, needed, context, reduce);
  }
  const list = over.functions.map(({ field }: Named, index) => `${printed[index]} AS ${field}`).join(', ');
  flow = extend(
    flow,
    (rows, many) => `SELECT *, ${list} FROM (${shortlist?.(rows, many) ?? rows})`,
    namesOf(over.functions),
  );
  if (top !== 1 || first.function_name !== 'row_number') return { ...flow, expiry };
  return {
    ...flow,
    expiry,
    key: partition,
    naturalKey: true,
    arrival: flow.arrival.filter((f) => partition.includes(f)),
  };
}

export async function compileSession(session: Windowing, later: string[], context: CompileContext): Promise<Flow> {
  const { spec, time, keys, fields: bounds } = session;
  const needed = [...later, time, ...keys];
  const input = seal(await context.compile(session.input, needed), needed, context);
  const fields = storedFields(input, needed, context);
  const windowed: Sql = (state) => windowedRows(state, spec, { time, keys, fields: bounds });
  const flow = openScope(
    { ...input, fields: [...fields, ...Object.values(bounds)], window: windowOver(input, session) },
    {
      fold: (rows) =>
        `SELECT ${fields.join(', ')}, ${floorTo(`epoch_us(${time})`, 1000)} // 1000 AS __t FROM (${rows}) WHERE __t IS NOT NULL`,
      stateKey: input.appendOnly ? undefined : input.key,
      time: {
        kind: 'session',
        gapMs: spec.kind === 'session' ? spec.gapMs : 0,
        sessions: (state) =>
          `SELECT epoch_ms(${bounds.start}) AS start_ms, ${bounds.at} AS end_ms FROM (${windowed(state)})`,
      },
      body: (state, { keep }) => added(`FROM (${windowed(state)}) WHERE ${keep(bounds.at)}`),
    },
    { hashed: keys, at: bounds.at, keeps: 'their rows' },
    context,
  );
  return { ...flow, expiry: combinedExpiry(flow, true, true) };
}

export function windowOver(input: Flow, { fields, spec, keys, time }: Windowing): Flow['window'] {
  return { fields, spec, keys, origin: input.time?.field === time ? input.time.origin : undefined };
}
