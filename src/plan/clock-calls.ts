// The calls whose value is the time. A view may have none; in a query they become the project's clock.
import { clockFunctions } from '../project/volatile.ts';
import { argumentsOf, columnName, type Expression } from '../sql/ast.ts';
import type { Syntax } from '../sql/syntax.ts';

/** The function that a node calls, also where a keyword such as `current_date` stands for the call. */
export function calledName(node: Partial<Expression>): string | undefined {
  const keyword = columnName(node as Expression)?.toLowerCase();
  return node.function_name ?? (/^(current_|localtime)/.test(keyword ?? '') ? keyword : undefined);
}

export function readsClock(node: Partial<Expression>): boolean {
  const name = calledName(node) ?? '';
  return name === 'age' ? node.arguments?.length === 1 : clockFunctions.has(name);
}

/** SQL for a call that reads the clock, given SQL for the time. */
export async function clockValue(node: Expression, now: string, syntax: Syntax): Promise<string> {
  const name = calledName(node) ?? '';
  const [argument] = argumentsOf(node);
  if (argument) {
    const value = `(${await syntax.printExpression(argument)})`;
    return name === 'age' ? `age(${now}::DATE::TIMESTAMP, ${value}::TIMESTAMP)` : `(${now} - ${value}::INTERVAL)`;
  }
  if (/date|today/.test(name)) return `${now}::DATE`;
  if (/localtimestamp/.test(name)) return `${now}::TIMESTAMP`;
  if (/localtime/.test(name)) return `${now}::TIMESTAMP::TIME`;
  return /time$/.test(name) ? `${now}::TIMETZ` : now;
}
