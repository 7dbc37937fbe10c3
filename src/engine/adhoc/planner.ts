// Plans ad-hoc SQL, in the sandbox: planning evaluates constants, and binding folds them.
import { FreshetError } from '../../error.ts';
import { emptyVisibleRows } from '../../plan/catalog.ts';
import { sameName } from '../../plan/names.ts';
import { compileQuery, type Moment } from '../../plan/query.ts';
import type { Offer } from '../../plan/query-calls.ts';
import { withRelations } from '../../plan/references.ts';
import { suggest } from '../../project/suggest.ts';
import type { Column } from '../../sql/database.ts';
import { mistake, type Syntax } from '../../sql/syntax.ts';
import { typedValue } from '../selection/values.ts';
import { type Allowlist, requireAllowed, requireConfined } from './allowlist.ts';
import { during } from './errors.ts';
import type { Need, Outline, Question } from './protocol.ts';

/** Each makes work for the pipeline's process. */
const maxNeeds = 200;

export interface Planned {
  /** Reads its needs through `withRelations`. */
  sql: string;
  needs: Need[];
  columns: Column[];
}

export async function plan(
  question: Question,
  outline: Outline,
  syntax: Syntax,
  allowlist: Allowlist,
): Promise<Planned> {
  const { now, watermarks, parameters } = question;
  // DuckDB would take it for the end of the text.
  const nul = Buffer.from(question.sql).indexOf(0);
  if (nul >= 0) throw mistake('the SQL holds a NUL character', nul, 'Write chr(0).');
  const node = await syntax.parse(question.sql);
  await requireAllowed(node, syntax, allowlist);

  const open: string[] = [];
  const offer: Offer = async (query, { name, type }) => {
    open.push(name);
    const text = Object.entries(parameters).find(([key]) => sameName(key, name))?.[1];
    return text === undefined ? text : typedValue(syntax, text, type, `the parameter "${name}" of "${query.name}"`);
  };
  const moment: Moment = { now, watermarkOf: ({ id }) => watermarks.get(id) ?? -Infinity };
  const { sql, references } = await compileQuery(node, new Map(), moment, { ...outline, syntax, offer });
  const unused = Object.keys(parameters).find((key) => !open.some((name) => sameName(name, key)));
  if (unused !== undefined) {
    const hint = suggest(unused, open);
    throw new FreshetError('usage', `the SQL reads no query that lacks the parameter "${unused}"`, { hint });
  }
  if (references.length > maxNeeds)
    throw mistake(`the query names relations over ${maxNeeds} times`, undefined, 'Name each once, in a WITH clause.');
  await requireConfined(sql, syntax, allowlist);

  const empty = withRelations(
    sql,
    references.map(({ relation }) => emptyVisibleRows(relation.shape)),
  );
  return {
    sql,
    needs: references.map(({ relation, lastWindow, time }) => ({ id: relation.id, lastWindow, time })),
    columns: await during(`DESCRIBE ${empty}`, () => syntax.describe(empty)),
  };
}
