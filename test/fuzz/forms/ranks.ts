// Top-N, the latest row of a key, and other window functions.
import { where } from './expressions.ts';
import { type Form, int, keyed, listOf, one, scalars, selectList, totalOrder, Unfit, type Value } from './form.ts';

const partitionBy = (values: Value[]) => (values.length > 0 ? `PARTITION BY ${listOf(values)} ` : '');
const stageOf = (partition: Value[]) => (partition.length > 0 ? / touched/ : /its one scope/);
const reachOf = (partition: Value[]) => (keyed(partition) ? 1 : undefined);

export const top: Form = ({ random, source }) => {
  const { from, columns: seen } = source();
  const values = random.some(seen, 2, 4);
  const partition = random.some(scalars(seen), 0, 2);
  const call = random.pick(['row_number', 'row_number', 'rank', 'dense_rank']);
  const order = totalOrder(random, call === 'row_number' ? values : random.some(seen, 1, 2));
  const rank = `${call}() OVER (${partitionBy(partition)}ORDER BY ${order})`;
  const bound = random.pick(['= 1', '= 1', '<= 2', '< 4', '= 2', 'BETWEEN 2 AND 3']);
  const { list, columns } = selectList(random.chance(0.5) ? [...values, int(rank)] : values, seen);
  const rows = `FROM ${from}${where(random, seen)}`;
  const sql =
    columns.length > values.length && random.chance(0.5)
      ? `SELECT * FROM (SELECT ${list} ${rows}) WHERE ${columns.at(-1)?.sql} ${bound}`
      : `SELECT ${list} ${rows} QUALIFY ${rank} ${bound}`;
  return { sql, columns, stage: stageOf(partition), reach: reachOf(partition) };
};

export const limit: Form = ({ random, source }) => {
  const { from, columns: seen } = source();
  const { list, columns } = selectList(random.some(seen, 1, 4), seen);
  const order = random.pick([totalOrder(random, columns), 'ALL DESC']);
  const ending = `ORDER BY ${order} LIMIT ${1 + random.below(5)}${random.chance(0.2) ? ' OFFSET 2' : ''}`;
  const sql = `SELECT ${random.chance(0.15) ? 'DISTINCT ' : ''}${list} FROM ${from}${where(random, seen)} ${ending}`;
  return { sql, columns, stage: /its one scope/ };
};

export const latest: Form = ({ random, source, dialect }) => {
  const { from: name, columns: seen, stream } = source();
  const partition = random.some(scalars(seen), 1, 2);
  if (partition.length === 0) throw new Unfit();
  const values = [...new Set([...random.some(partition, 1, 2), ...random.some(seen, 1, 3)])];
  // Only a stream's ties have a documented winner.
  const { from, ties } = stream ? dialect.arrivals(name) : { from: name, ties: '' };
  const order = stream ? `ts DESC${ties}` : totalOrder(random, values);
  const { list, columns } = selectList(values, seen);
  const rows = `${list} FROM ${from}${where(random, seen)}`;
  const sql = random.pick([
    `SELECT DISTINCT ON (${listOf(partition)}) ${rows} ORDER BY ${listOf(partition)}, ${order}`,
    `SELECT ${rows} QUALIFY row_number() OVER (${partitionBy(partition)}ORDER BY ${order}) = 1`,
  ]);
  return { sql, columns, stage: stream ? /touched, from their first rows/ : / touched/, reach: reachOf(partition) };
};

export const over: Form = ({ random, source }) => {
  const { from, columns: seen } = source();
  const number = one(random, seen, 'int', 'key');
  const partition = random.some(scalars(seen), 0, 2);
  const values = [...new Set([number, ...partition, ...random.some(seen, 1, 2)])];
  const [ordered, peers] = [values, random.some(values, 1, 1)].map(
    (by) => `${partitionBy(partition)}ORDER BY ${totalOrder(random, by)}`,
  );
  const byPosition = random.pick([
    `lag(${number.sql}) OVER (${ordered})`,
    `lead(${number.sql}, 2, 0) OVER (${ordered})`,
    `lag(${number.sql} IGNORE NULLS) OVER (${ordered})`,
    `row_number() OVER (${ordered})`,
    `ntile(3) OVER (${ordered})`,
    `first_value(${number.sql}) OVER (${ordered})`,
    `sum(${number.sql}) OVER (${ordered} ROWS BETWEEN 2 PRECEDING AND CURRENT ROW)`,
  ]);
  // Rows that tie in `ordered` must be alike in every result, or there would be several right answers.
  const others = random.chance(0.7) ? partition : random.some(scalars(values), 0, 1);
  const byPeers = random.pick([
    `count(*) OVER (${partitionBy(others)})`,
    `max(${number.sql}) OVER (${partitionBy(others)})`,
    `count(${number.sql}) OVER (${peers})`,
    `rank() OVER (${peers})`,
  ]);
  const { list, columns } = selectList([...values, ...random.some([int(byPosition), int(byPeers)], 1, 2)], seen);
  const sql = `SELECT ${list} FROM ${from}${where(random, seen)}`;
  return { sql, columns, stage: /touched|its one scope/, reach: others === partition ? reachOf(partition) : undefined };
};
