// Forms that work on single rows, and those that are recomputed whole.
import { computed, where } from './expressions.ts';
import { type Context, type Form, int, listOf, one, qualified, scalars, selectList } from './form.ts';

const stage = /appends each new row|applies each changed row/;

export const project: Form = ({ random, source }) => {
  const { from, columns } = source();
  const filter = where(random, columns, 0.7);
  if (random.chance(0.25)) return { sql: `SELECT * FROM ${from}${filter}`, columns, stage, reach: 0 };
  const { list, columns: result } = selectList([...random.some(columns, 2, 4), computed(random, columns)], columns);
  return { sql: `SELECT ${list} FROM ${from}${filter}`, columns: result, stage, reach: 0 };
};

export const unnest: Form = ({ random, source }) => {
  const input = source();
  const seen = qualified('s', input);
  const lists = one(random, seen, 'list').sql;
  const [item, join] = random.pick([
    [`unnest(${lists})`, ''],
    ['n.item', `, unnest(${lists}) AS n(item)`],
    ['n.item', ` LEFT JOIN unnest(${lists}) AS n(item) ON true`],
    ['n.item + n.place', `, unnest(${lists}) WITH ORDINALITY AS n(item, place)`],
  ]);
  const { list, columns } = selectList([...random.some(seen, 1, 3), int(`(${item})`)], seen);
  return {
    sql: `SELECT ${list} FROM ${input.from} s${join}${where(random, seen)}`,
    columns,
    stage,
    reach: 0,
    growth: 1,
  };
};

function setOperation({ random, source }: Context, operator: string) {
  const [left, right] = [source(), source()];
  const values = random.some(left.columns, 1, 4);
  const { list, columns } = selectList(values, left.columns);
  const others = listOf(values.map(({ type }) => one(random, right.columns, type)));
  const sql = `SELECT ${list} FROM ${left.from}${where(random, left.columns)} ${operator} SELECT ${others} FROM ${right.from}`;
  return { sql, columns };
}

export const unionAll: Form = (context) => ({ ...setOperation(context, 'UNION ALL'), stage, reach: 0, growth: 1 });

export const union: Form = (context) => ({ ...setOperation(context, 'UNION'), stage: /the keys .* touched/ });

export const wholeStage = /recomputes the whole view/;

/** ROLLUP, and the set operations that have no scope. Only a view's outermost form, as those make it one stage. */
export const rare: Form = (context) => {
  const { random, source } = context;
  if (random.chance(0.6))
    return { ...setOperation(context, random.pick(['EXCEPT', 'INTERSECT ALL'])), stage: wholeStage };
  const input = source();
  const groups = [one(random, scalars(input.columns), 'key', 'int', 'text')];
  const { list, columns } = selectList([...groups, int('count(*)')], input.columns);
  return { sql: `SELECT ${list} FROM ${input.from} GROUP BY ROLLUP (${listOf(groups)})`, columns, stage: /touched/ };
};
