import { messageOf } from '../error.ts';
import { identifier } from '../sql/quote.ts';
import { type Mistakes, mistake } from './mistakes.ts';
import type { Project } from './model.ts';
import type { Scratch } from './scratch.ts';
import type { Statement } from './statements.ts';
import { spanOf, type Token } from './tokens.ts';
import { callsIn, unsteadyCalls } from './volatile.ts';

const plannerFunctions = new Set(['tumble', 'hop', 'session', 'last_window', 'watermark']);
/** DuckDB's other names for operators. Freshet's own SQL never uses them, so a macro may take them. */
const operatorNames = new Set(['add', 'subtract', 'multiply', 'divide', 'mod']);

const hint = 'a macro is an expression over its parameters and reads no relation, as in CREATE MACRO twice(x) AS x * 2';

export interface Macros {
  created: Project['macros'];
  /** These sets hold names in lower case. */
  broken: Set<string>;
  /** The macros whose result may differ from one run to the next. */
  unsteady: Set<string>;
}

/** Creates the macros in the scratch database, each after those that it calls. */
export async function createMacros(statements: Statement[], scratch: Scratch, mistakes: Mistakes): Promise<Macros> {
  const macros: Macros = { created: [], broken: new Set(), unsteady: new Set() };
  const waiting = new Map(statements.map((statement) => [statement.name.toLowerCase(), statement]));

  async function create(name: string): Promise<void> {
    const statement = waiting.get(name);
    if (!statement) return;
    waiting.delete(name);
    const body = statement.tokens.filter((token) => token.start >= statement.span.end);
    const calls = callsIn(body).map((call) => call.name);
    for (const call of calls) await create(call);
    const created =
      !calls.some((call) => macros.broken.has(call)) &&
      (await mistakes.attempt(async () => {
        await checkNameIsFree(statement, scratch);
        checkReadsNothing(body);
        return scratch.rows([spanOf(statement.tokens)], hint);
      }));
    if (created) macros.created.push({ name: statement.name, statement: spanOf(statement.tokens) });
    else macros.broken.add(name);
    if (unsteadyCalls(body, macros.unsteady).length > 0) macros.unsteady.add(name);
  }

  for (const name of [...waiting.keys()]) await create(name);
  return macros;
}

/** DuckDB refuses a relation that a macro names, since there is none yet, but not one that it is passed. */
function checkReadsNothing(body: Token[]): void {
  const call = callsIn(body).find(({ name }) => name === 'query' || name === 'query_table');
  if (call) throw mistake(call.token, 'a macro cannot read a relation', 'write a view, or a query with parameters');
}

/** A macro hides the function of its name, also from the SQL that Freshet writes to read rows and keep views. */
async function checkNameIsFree({ name, span }: Statement, scratch: Scratch): Promise<void> {
  if (operatorNames.has(name.toLowerCase())) return;
  const exists = await scratch.connection.describe(`SELECT ${identifier(name)}()`).then(
    () => true,
    (error) => !messageOf(error).startsWith('Catalog Error'),
  );
  if (exists || plannerFunctions.has(name.toLowerCase())) {
    throw mistake(span, `"${name}" is a built-in function`, 'give the macro another name');
  }
}
