// The aggregates and window functions whose value depends on the order in which they meet their rows.
import { type Expression, type Ordering, rewrite } from '../sql/ast.ts';

const aggregates = new Set(
  'first last arbitrary any_value list array_agg string_agg group_concat listagg mode'.split(' '),
);
const positional = new Set(['row_number', 'lag', 'lead', 'ntile']);
const wholeFrame = { start: 'UNBOUNDED_PRECEDING', end: 'UNBOUNDED_FOLLOWING' };

const hasDefaultFrame = ({ start, end }: Expression): boolean =>
  start === 'UNBOUNDED_PRECEDING' && end === 'CURRENT_ROW_RANGE';

/** Whether sorting a call's rows further settles its value, and changes nothing else about it. */
export function goesByPosition(call: Expression): boolean {
  const name = call.function_name ?? '';
  if (call.class !== 'WINDOW') return aggregates.has(name);
  // Breaking ties would leave no peers to rank alike or to exclude.
  if (/rank|cume_dist/.test(name) || /GROUP|TIES/.test(call.exclude_clause ?? '')) return false;
  if (!hasDefaultFrame(call)) {
    const whole = call.start === wholeFrame.start && call.end === wholeFrame.end;
    return whole || `${call.start} ${call.end}`.includes('ROWS') || (positional.has(name) && !call.arg_orders?.length);
  }
  if (!call.orders?.length)
    return positional.has(name) || aggregates.has(name) || /^(first|last|nth)_value$/.test(name);
  return !call.arg_orders?.length && (positional.has(name) || (name === 'first_value' && !call.ignore_nulls));
}

/** A call that `goesByPosition`, with its ties broken by `order`. */
export function sortedFurther(call: Expression, order: Ordering[]): Expression {
  if (call.class !== 'WINDOW') {
    return { ...call, order_bys: { type: 'ORDER_MODIFIER', orders: [...(call.order_bys?.orders ?? []), ...order] } };
  }
  // Without an ORDER BY, the default frame is the whole partition, and has to stay so.
  const framed = !!call.arg_orders?.length || !positional.has(call.function_name ?? '');
  const frame = framed && !call.orders?.length && hasDefaultFrame(call) ? wholeFrame : {};
  return { ...call, ...frame, orders: [...(call.orders ?? []), ...order] };
}

/** Has the calls with no order of their own follow that of their rows, as they do in DuckDB. */
export function inOrder(expression: Expression, order: Ordering[]): Expression {
  if (order.length === 0) return expression;
  return rewrite(expression, (call) => {
    if (!goesByPosition(call)) return undefined;
    const own = call.orders?.length || call.order_bys?.orders.length || call.distinct;
    return own ? call : sortedFurther(call, order);
  });
}
