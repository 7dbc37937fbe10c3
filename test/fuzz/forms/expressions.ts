import type { Random } from '../random.ts';
import { int, ofType, one, scalars, totalOrder, type Value } from './form.ts';

const noon = "TIMESTAMPTZ '2026-03-28 23:01:00Z'";

export function condition(random: Random, columns: Value[]): string {
  const { sql, type } = random.pick(columns);
  const numeric = [`${sql} > 1`, `${sql} % 2 = 0`, `${sql} IN (0, 1, 4)`, `${sql} BETWEEN 0 AND 4`, `${sql} <> 3`];
  const term = random.pick([
    `${sql} IS NOT NULL`,
    ...{
      key: numeric,
      int: numeric,
      text: [`${sql} = 'ant'`, `${sql} IS DISTINCT FROM 'bee'`, `${sql} LIKE '%t'`, `${sql} <> 'o''x'`],
      time: [`${sql} >= ${noon}`, `${sql} < ${noon}`, `minute(${sql}) % 2 = 1`],
      list: [`len(${sql}) > 0`, `list_contains(${sql}, 1)`],
    }[type],
  ]);
  if (random.chance(0.2)) return `(${term} OR ${random.pick(columns).sql} IS NULL)`;
  return random.chance(0.1) ? `${term} AND ${condition(random, columns)}` : term;
}

export function where(random: Random, columns: Value[], share = 0.25): string {
  return random.chance(share) ? ` WHERE ${condition(random, columns)}` : '';
}

export function computed(random: Random, columns: Value[]): Value {
  const { sql, type } = random.pick(columns);
  const other = random.pick(ofType(columns, type)).sql;
  const either = { sql: `CASE WHEN ${condition(random, columns)} THEN ${sql} ELSE ${other} END`, type };
  const numeric = [int(`${sql} % 3`), int(`coalesce(${sql}, -1)`), int(`(${sql} + ${other}) % 7`)];
  const choices: Record<Value['type'], Value[]> = {
    key: numeric,
    int: [...numeric, either],
    text: [either, { sql: `upper(${sql})`, type }, int(`length(${sql})`)],
    time: [either, { sql: `${sql} + INTERVAL 45 SECOND`, type }, int(`hour(${sql})`)],
    list: [int(`len(${sql})`), { sql: `list_transform(${sql}, lambda e: e + 1)`, type }],
  };
  return random.pick(choices[type]);
}

/** An offset that no result lies on, so that the order of a float's terms cannot change its floor. */
const whole = (sql: string) => int(`floor(${sql} * 4 + 0.318309886)::BIGINT`);

/** One that can be computed from partials. */
export function mergeable(random: Random, columns: Value[]): Value {
  const any = random.pick(scalars(columns)) ?? int('1');
  const number = (random.pick(ofType(columns, 'int')) ?? int('2')).sql;
  const filter = random.chance(0.15) ? ` FILTER (WHERE ${condition(random, columns)})` : '';
  return random.pick([
    int(`count(*)${filter}`),
    int(`count(${any.sql})${filter}`),
    int(`count(DISTINCT ${any.sql})${filter}`),
    int(`sum(${number})${filter} % 1000`),
    int(`sum(DISTINCT ${number})${filter}`),
    int(`bit_xor(${number})${filter}`),
    int(`(bool_or(${number} > 2)${filter})::INTEGER`),
    { sql: `min(${any.sql})${filter}`, type: any.type === 'key' ? 'int' : any.type },
    { sql: `max(${any.sql})${filter}`, type: any.type === 'key' ? 'int' : any.type },
    whole(`avg(${number})${filter}`),
    whole(`var_pop(${number})${filter}`),
    int(`arg_max(${number}, (${any.sql}, ${number}))${filter}`),
  ]);
}

/** One that needs its rows. */
export function holistic(random: Random, columns: Value[]): Value {
  const number = one(random, columns, 'int', 'key');
  const order = totalOrder(random, [...new Set([number, random.pick(columns)])]);
  return random.pick([
    whole(`median(${number.sql})`),
    int(`quantile_disc(${number.sql}, 0.3)`),
    int(`first(${number.sql} ORDER BY ${order})`),
    int(`list(${number.sql} ORDER BY ${order})[2]`),
    { sql: `left(string_agg(${number.sql}, ' ' ORDER BY ${order}), 20)`, type: 'text' },
  ]);
}
