import type { Ordering, QueryNode } from '../sql/ast.ts';
import type { Syntax } from '../sql/syntax.ts';
import type { Visible } from './names.ts';
import type { Operator } from './operators.ts';
import type { Reference } from './references.ts';

/** A query as operators. Its `order` is over fields. */
export interface Bound {
  operator: Operator;
  outputs: { name: string; field: string }[];
  order: Ordering[];
}

/** A FROM clause as operators. */
export interface Source {
  operator: Operator;
  scope: Visible[];
  /** The ORDER BY of the subquery or view that the rows come from. */
  order?: Ordering[];
}

export interface BindContext {
  syntax: Syntax;
  references: Reference[];
  /** A relation, with new fields. */
  scan(relation: string): Bound;
  /** The names of the aggregate functions and macros that the view calls. */
  aggregates: ReadonlySet<string>;
  /** By name in lower case. Each mention of a CTE is bound anew, to get fields of its own. */
  ctes: ReadonlyMap<string, () => Promise<Bound>>;
  newField(): string;
  bindQuery(node: QueryNode, context: BindContext): Promise<Bound>;
}
