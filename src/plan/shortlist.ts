// Ranking sorts all that it gets, so rows that cannot rank high enough are first dropped in a cheaper way.
import type { Expression, Ordering } from '../sql/ast.ts';
import type { Syntax } from '../sql/syntax.ts';
import type { Sql } from './stages.ts';

/** Past this, finding a partition's last place costs about as much as sorting it. */
const maxPlaces = 10_000;

/** Keeps at least the rows to which the ranking `call` gives a place up to `top`, and all that come before them. */
export async function shortlister(call: Expression, partition: string[], top: number, syntax: Syntax): Promise<Sql> {
  const orders = call.orders ?? [];
  const [first] = orders;
  if (!first || top < 1 || !['row_number', 'rank'].includes(call.function_name ?? '')) return (rows) => rows;
  if (partition.length === 0 && call.function_name === 'row_number') {
    const order = await orderSql(orders, syntax);
    return (rows) => `FROM (${rows}) ORDER BY ${order} LIMIT ${top}`;
  }
  if (partition.length === 0 || nullsFirst(first) || top > maxPlaces) return (rows) => rows;

  const value = `(${await syntax.printExpression(first.expression)})`;
  const [best, worse] = first.type === 'DESCENDING' ? ['max', '<'] : ['min', '>'];
  const keys = partition.join(', ');
  // Rows that only share a hash are kept too, which does no harm.
  const leaders = `WHERE hash(${keys}, ${value}) IN (SELECT hash(${keys}, ${best}(${value})) FROM __ranked GROUP BY ${keys})`;
  const placed = `SEMI JOIN (
    SELECT hash(${keys}) AS __partition, ${best}(${value}, ${top})[${top}] AS __last FROM __ranked GROUP BY ${keys}
  ) ON hash(${keys}) = __partition AND (${value} ${worse} __last) IS NOT TRUE`;
  return (rows, many) => (many ? `WITH __ranked AS (${rows}) FROM __ranked ${top === 1 ? leaders : placed}` : rows);
}

const nullsFirst = ({ null_order }: Ordering): boolean => /FIRST/.test(null_order);

export async function orderSql(orders: Ordering[], syntax: Syntax): Promise<string> {
  const terms: string[] = [];
  for (const order of orders) {
    const direction = `${order.type === 'DESCENDING' ? ' DESC' : ''}${nullsFirst(order) ? ' NULLS FIRST' : ''}`;
    terms.push(`${await syntax.printExpression(order.expression)}${direction}`);
  }
  return terms.join(', ');
}
