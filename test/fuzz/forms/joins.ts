// Joins, and subqueries in expressions.
import { condition, holistic, mergeable, where } from './expressions.ts';
import {
  type Context,
  type Form,
  int,
  one,
  qualified,
  scalars,
  selectList,
  totalOrder,
  Unfit,
  type Value,
} from './form.ts';

const stage = /joins each change to the other side's rows, found by/;

/** Two sources, and a column of each that can be compared. */
function sides({ random, source, tiny }: Context) {
  const [left, right] = [source(), source()];
  const [ours, theirs] = [qualified('l', left), qualified('r', right)];
  const pair = (): [Value, Value] => {
    const own = tiny && random.chance(0.4) ? random.pick(scalars(ours)) : one(random, ours, 'key');
    if (!own) throw new Unfit();
    return [own, one(random, theirs, own.type)];
  };
  const times = (): [Value, Value] => [one(random, ours, 'time'), one(random, theirs, 'time')];
  return { left, right, ours, theirs, pair, times };
}

const bare = ({ sql }: Value) => sql.slice('l.'.length);

export const join: Form = (context) => {
  const { random, tiny } = context;
  const { left, right, ours, theirs, pair, times } = sides(context);
  const [a, b] = pair();
  const how = random.pick(['', '', '', 'LEFT ', 'LEFT ', 'RIGHT ', 'FULL ', 'SEMI ', 'ANTI ']);
  const seen = /SEMI|ANTI/.test(how) ? ours : [...ours, ...theirs];
  const keyless = tiny && random.chance(0.08);
  const equal = tiny && random.chance(0.15) ? 'IS NOT DISTINCT FROM' : '=';
  const terms = keyless ? [] : [`${a.sql} ${equal} ${b.sql}`];
  if (keyless || random.chance(0.3)) {
    const [own, other] = times().map(({ sql }) => sql);
    const around = `${other} BETWEEN ${own} - INTERVAL 1 MINUTE AND ${own} + INTERVAL 30 SECOND`;
    terms.push(random.pick([around, around, `${own} > ${other}`]));
  }
  if (random.chance(0.15))
    terms.push(
      pair()
        .map(({ sql }) => sql)
        .join(random.pick([' = ', ' <> ', ' <= '])),
    );
  if (random.chance(0.15)) terms.push(condition(random, [...ours, ...theirs]));
  const using = !keyless && bare(a) === bare(b) && terms.length === 1 && random.chance(0.4);
  const values = [...(using ? [{ ...a, sql: bare(a) }] : []), ...random.some(seen, 2, 5)];
  const { list, columns } = selectList(values, [...ours, ...theirs]);
  const on = using ? `USING (${bare(a)})` : `ON ${terms.join(' AND ')}`;
  const sql = `SELECT ${list} FROM ${left.from} l ${how}JOIN ${right.from} r ${on}${where(random, seen)}`;
  return { sql, columns, stage: keyless ? /joins each change/ : stage, reach: 0, growth: 2 };
};

export const asof: Form = (context) => {
  const { random, dialect, tiny } = context;
  const { left, right, ours, theirs, pair, times } = sides(context);
  const [time, pairs] = [times(), tiny && random.chance(0.2) ? [] : [pair()]];
  const compared = [...pairs, time].map(([, other]) => other);
  // Only a stream's ties have a documented winner, so nothing else may tell tying rows apart.
  const seen = [...ours, ...(right.stream ? theirs : compared)];
  const from = right.stream ? dialect.lastOf(right.from, compared.map(bare)) : right.from;
  const on = [
    ...pairs.map(([a, b]) => `${a.sql} = ${b.sql}`),
    `${time[0].sql} ${random.pick(['>=', '>=', '>', '<=', '<'])} ${time[1].sql}`,
  ];
  const { list, columns } = selectList([...random.some(seen, 1, 4), seen.at(-1) as Value], [...ours, ...theirs]);
  const sql = `SELECT ${list} FROM ${left.from} l ASOF ${random.pick(['', 'LEFT '])}JOIN ${from} r ON ${on.join(' AND ')}${where(random, seen)}`;
  return { sql, columns, stage: /joins each change.*narrowed in time/, reach: 0 };
};

export const subquery: Form = (context) => {
  const { random } = context;
  const { left, right, ours, theirs, pair } = sides(context);
  const [a, b] = pair();
  const alone = `FROM ${right.from} r${where(random, theirs)}`;
  const correlated = `FROM ${right.from} r WHERE ${a.sql} = ${b.sql}${random.chance(0.3) ? ` AND ${condition(random, [...ours, ...theirs])}` : ''}`;
  const tests = [
    `${a.sql} IN (SELECT ${b.sql} ${alone})`,
    `${a.sql} NOT IN (SELECT ${b.sql} ${alone})`,
    `EXISTS (SELECT 1 ${correlated})`,
    `NOT EXISTS (SELECT 1 ${correlated})`,
    `${a.sql} >= (SELECT max(${b.sql}) ${alone})`,
    `(SELECT count(*) ${correlated}) > 1`,
    ...(context.tiny ? [`${a.sql} > ${random.pick(['ANY', 'ALL'])} (SELECT ${b.sql} ${alone})`] : []),
  ];
  const values = random.some(ours, 1, 3);
  const filters = random.chance(0.5);
  if (!filters) {
    const [call, any] = [(random.chance(0.8) ? mergeable : holistic)(random, theirs), random.pick(theirs)];
    const order = totalOrder(random, [...new Set([any, random.pick(theirs)])]);
    values.push(
      random.pick([
        int(`(${random.pick(tests)})::INTEGER`),
        { ...call, sql: `(SELECT ${call.sql} ${random.pick([alone, correlated])})` },
        { ...any, sql: `(SELECT ${any.sql} ${correlated} ORDER BY ${order} LIMIT 1)` },
      ]),
    );
  }
  const { list, columns } = selectList(values, [...ours, ...theirs]);
  const sql = `SELECT ${list} FROM ${left.from} l${filters ? ` WHERE ${random.pick(tests)}` : ''}`;
  return { sql, columns, stage: /joins each change/ };
};
