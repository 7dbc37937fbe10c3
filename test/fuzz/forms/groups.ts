// Groups, and windows of time.
import type { Window } from '../dialects.ts';
import { computed, condition, holistic, mergeable, where } from './expressions.ts';
import {
  type Context,
  type Form,
  keyed,
  listOf,
  ofType,
  one,
  scalars,
  selectList,
  totalOrder,
  type Value,
} from './form.ts';

/** `SELECT ... GROUP BY ...` in one of its spellings. */
function grouped({ random }: Context, from: string, seen: Value[], groups: Value[]) {
  const merges = random.chance(0.7);
  const calls = Array.from({ length: 1 + random.below(2) }, () => mergeable(random, seen));
  if (!merges) calls.push(holistic(random, seen));
  const shown = random.chance(0.85) ? groups : random.some(groups, 0, groups.length);
  const { list, columns } = selectList([...shown, ...calls], seen);
  const ranks = groups.length > 0 && random.chance(0.2);
  const spellings = [listOf(groups)];
  if (shown === groups)
    spellings.push(groups.map((_, index) => index + 1).join(', '), listOf(columns.slice(0, groups.length)));
  if (shown === groups && !ranks) spellings.push('ALL');
  let sql = `SELECT ${list} FROM ${from}${where(random, seen)}`;
  if (groups.length > 0) sql += ` GROUP BY ${random.pick(spellings)}`;
  if (random.chance(0.2))
    sql += ` HAVING ${random.pick([condition(random, calls), `count(*) ${random.pick(['> 1', '< 3'])}`])}`;
  if (ranks) {
    const partition = listOf(random.some(groups, 1, 2));
    sql += ` QUALIFY row_number() OVER (PARTITION BY ${partition} ORDER BY ${totalOrder(random, columns)}) <= ${1 + random.below(2)}`;
  }
  return { sql, columns, merges, ranks };
}

export const groupBy: Form = (context) => {
  const { random, source } = context;
  const { from, columns: seen, stream } = source();
  const groups = random.some(seen, random.chance(0.15) ? 0 : 1, 2);
  if (random.chance(0.2)) groups.push(computed(random, seen));
  const { sql, columns, merges, ranks } = grouped(context, from, seen, groups);
  const scope = groups.length > 0 ? 'touched' : 'its one scope';
  const stage = new RegExp(`${scope}, from ${stream ? (merges ? 'their partials' : 'their rows') : ''}`);
  return { sql, columns, stage, reach: keyed(groups) && !ranks ? 1 : undefined };
};

export const distinct: Form = ({ random, source }) => {
  const { from, columns: seen } = source();
  const values = random.some(seen, 1, 3);
  const { list, columns } = selectList(values, seen);
  const sql = `SELECT DISTINCT ${list} FROM ${from}${where(random, seen)}`;
  return { sql, columns, stage: /the keys .* touched/, reach: keyed(values) ? 1 : undefined };
};

const seconds = [
  [60, 60],
  [60, 60],
  [90, 90],
  [3600, 3600],
  [30, 90],
  [60, 120],
  [60, 90],
  [90, 60],
  [40, 140],
];
const calendar = [
  ['DAY', 1],
  ['DAY', 1],
  ['WEEK', 1],
  ['MONTH', 1],
  ['DAY', 3],
  ['WEEK', 2],
  ['MONTH', 2],
] as const;

function windowed({ random, source, dialect }: Context) {
  const { from, columns, stream } = source();
  const time = one(random, columns, 'time').sql;
  const kept = columns.filter(({ sql }) => !/^window_(start|end)$/.test(sql));
  const keys = random.some(ofType(kept, 'key', 'int', 'text'), 0, 2);
  const [[slide, size], [unit, units]] = [random.pick(seconds), random.pick(calendar)];
  const window: Window = random.pick<Window>([
    { unit: 'SECOND', slide, size },
    { unit: 'SECOND', slide, size },
    { unit, slide: 1, size: units },
    { gap: random.pick([30, 60, 120, 90_000]), keys: keys.map(({ sql }) => sql) },
  ]);
  const bounds: Value[] = ['window_start', 'window_end'].map((sql) => ({ sql, type: 'time' }));
  const names = kept.map(({ sql }) => sql);
  const copies = 'gap' in window ? 1 : Math.ceil(window.size / window.slide);
  return {
    from: dialect.windows(from, names, time, window),
    kept,
    bounds,
    keys,
    copies,
    stream,
    session: 'gap' in window,
  };
}

export const windowGroups: Form = (context) => {
  const { random } = context;
  const { from, kept, bounds, keys, copies, stream, session } = windowed(context);
  const sameKeys = random.chance(0.8);
  const groups = [...random.some(bounds, 1, 2), ...(sameKeys ? keys : random.some(scalars(kept), 0, 1))];
  const seen = random.chance(0.1) || kept.length === 0 ? [...kept, ...bounds] : kept;
  const { sql, columns, merges, ranks } = grouped(context, from, seen, groups);
  const stage = session
    ? /the sessions around/
    : stream && merges
      ? /windows.* touched, from .*partials/
      : /windows.* touched/;
  return { sql, columns, stage, reach: ranks || session ? undefined : copies };
};

export const windowRows: Form = (context) => {
  const { random } = context;
  const { from, kept, bounds, copies, session } = windowed(context);
  const seen = [...kept, ...bounds];
  const { list, columns } = selectList([...random.some(kept, 1, 3), ...random.some(bounds, 1, 2)], seen);
  const sql = `SELECT ${list} FROM ${from}${where(random, seen)}`;
  return { sql, columns, stage: session ? /the sessions around/ : /each (new|changed) row/, reach: copies, growth: 1 };
};
