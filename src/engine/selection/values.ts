// Users' text goes into SQL as a quoted literal only.
import { FreshetError } from '../../error.ts';
import { sameName } from '../../plan/names.ts';
import type { QueryPlan } from '../../plan/project.ts';
import { suggest } from '../../project/suggest.ts';
import { literal } from '../../sql/quote.ts';
import type { Syntax } from '../../sql/syntax.ts';

/** SQL for a text as a value of a type. `what` names it if it is none. */
export async function typedValue(syntax: Syntax, text: string, type: string, what: string): Promise<string> {
  const value = literal(text);
  if (type === 'VARCHAR') return value;
  const whole = /^U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?$/.test(type) ? ` AND TRY_CAST(${value} AS DOUBLE) % 1 = 0` : '';
  const check = `SELECT coalesce(TRY_CAST(${value} AS ${type}) IS NOT NULL${whole}, false) AS fits`;
  if ((await syntax.evaluate<{ fits: boolean }>(check)).fits) return `${value}::${type}`;
  throw new FreshetError('invalid', `${what} must be ${type}, and ${JSON.stringify(text)} is not`);
}

/** SQL for each parameter's value. `offered` has SQL for those that are declared and not given. */
export async function bindParameters(
  syntax: Syntax,
  { name, parameters }: Pick<QueryPlan, 'name' | 'parameters'>,
  given: Record<string, string>,
  offered: (name: string, required: boolean) => string | undefined,
): Promise<Map<string, string>> {
  const names = parameters.map((parameter) => parameter.name);
  const unknown = Object.keys(given).find((key) => !names.some((known) => sameName(known, key)));
  if (unknown)
    throw new FreshetError('invalid', `"${name}" has no parameter "${unknown}"`, { hint: suggest(unknown, names) });
  const values = new Map<string, string>();
  for (const { name: parameter, type, default: usual } of parameters) {
    const id = parameter.toLowerCase();
    const text = Object.entries(given).find(([key]) => sameName(key, parameter))?.[1];
    const fallback = offered(id, usual === undefined) ?? usual;
    if (text !== undefined) {
      values.set(id, await typedValue(syntax, String(text), type, `the parameter "${parameter}" of "${name}"`));
    } else if (fallback !== undefined) values.set(id, `(${fallback})::${type}`);
    else throw new FreshetError('invalid', `"${name}" needs the parameter "${parameter}" (${type})`);
  }
  return values;
}
