// Turns the names in a SELECT into fields. DuckDB has already bound it, so nothing here reports mistakes: what is
// not understood is `unsupported`, and the view is then recomputed whole.
import { FreshetError } from '../error.ts';
import { column, type Expression, objectsIn, rewrite, rewriteBelow } from '../sql/ast.ts';
import { fieldOf } from './operators.ts';

export function unsupported(what: string): FreshetError {
  return new FreshetError('invalid', `it uses ${what}`);
}

/** A column that a FROM clause offers. One that USING merged away is `hidden` unless it is qualified. */
export interface Visible {
  table: string;
  name: string;
  field: string;
  hidden?: boolean;
}

export const sameName = (a: string | undefined, b: string | undefined): boolean =>
  a?.toLowerCase() === b?.toLowerCase();

/** A column, and the struct fields that follow it. */
export function lookUp(scope: Visible[], path: string[]): Expression | undefined {
  const qualified = scope.find(({ table, name }) => sameName(table, path[0]) && sameName(name, path[1]));
  const found = qualified ?? scope.find(({ name, hidden }) => !hidden && sameName(name, path[0]));
  return found && { ...column(found.field), column_names: [found.field, ...path.slice(qualified ? 2 : 1)] };
}

export type Lookup = (path: string[], call: Expression[]) => Expression | undefined;

/** Replaces each name, but not those inside subqueries. `lookup` also gets the calls around the name. */
export function resolve(expression: Expression, lookup: Lookup): Expression {
  function visit(node: Expression, bound: string[], calls: Expression[]): Expression {
    if (node.class === 'COLUMN_REF') {
      const path = node.column_names ?? [];
      if (fieldOf(node) || bound.some((name) => sameName(name, path[0]))) return node;
      const found = lookup(path, calls);
      if (!found) throw unsupported(`"${path.join('.')}" as something other than a column`);
      return { ...found, alias: node.alias };
    }
    if (['STAR', 'COLLATE', 'POSITIONAL_REFERENCE'].includes(node.class)) throw unsupported(node.class);
    if (node.class === 'SUBQUERY') return { ...node, child: node.child && visit(node.child, bound, calls) };
    if (node.class === 'LAMBDA' && node.syntax_type === 'LAMBDA_KEYWORD') {
      const parameters = [...objectsIn(node.lhs)].flatMap((item) => (item.column_names as string[]) ?? []);
      return { ...node, expr: visit(node.expr as Expression, [...bound, ...parameters], calls) };
    }
    if (node.class !== 'FUNCTION') return rewriteBelow(node, (child) => visit(child, bound, calls));
    if (node.schema && node.schema !== 'main') throw unsupported(`${node.schema}.${node.function_name}()`);
    const call = node.function_name === 'struct_pack' ? nameArguments(node) : node;
    return rewriteBelow(call, (child) => visit(child, bound, [...calls, node]));
  }
  return rewrite(expression, (node) => visit(node, [], []));
}

/** `struct_pack(a)` takes the field's name from the column, which is about to lose it. */
function nameArguments(call: Expression): Expression {
  const named = call.arguments?.map(({ name, expression }) => ({
    name: name || (expression.column_names?.at(-1) ?? ''),
    expression,
  }));
  return { ...call, arguments: named };
}

export interface Item {
  /** Empty for an expression without an alias. */
  name: string;
  expression: Expression;
}

export function expandStars(list: Expression[], scope: Visible[]): Item[] {
  return list.flatMap((expression): Item[] => {
    if (expression.class !== 'STAR') {
      return [{ name: expression.alias || (expression.column_names?.at(-1) ?? ''), expression }];
    }
    const { relation_name: table, exclude_list = [], replace_list = [] } = expression;
    const shown = scope.filter((item) => (table ? sameName(item.table, table) : !item.hidden));
    const special = expression.columns || expression.rename_list?.length || expression.qualified_exclude_list?.length;
    if (special || shown.length === 0) throw unsupported('COLUMNS, RENAME or the * of a struct');
    return shown
      .filter(({ name }) => !exclude_list.some((excluded) => sameName(excluded, name)))
      .map(({ name, field }) => ({
        name,
        expression: replace_list.find(({ key }) => sameName(key, name))?.value ?? column(field),
      }));
  });
}
