import {
  argumentsOf,
  column,
  conjuncts,
  type Expression,
  find,
  type Ordering,
  rewrite,
  signature,
} from '../sql/ast.ts';
import type { BindContext, Source } from './bind-context.ts';
import { bindSubquery } from './bind-subquery.ts';
import { type Level, unionOfSets } from './grouping-sets.ts';
import { unsupported } from './names.ts';
import { type Aggregate, compute, fieldOf, filter, type Named, type Operator } from './operators.ts';
import { inOrder } from './row-order.ts';

/** Stacks the operators of one SELECT, clause by clause. Its expressions are over fields. */
export class OperatorBuilder {
  operator: Operator;
  /** The order that the rows came in with, until they are grouped. */
  order: Ordering[];
  readonly #scope: Source['scope'];
  readonly #context: BindContext;
  /** The field that already holds an expression's value, by signature. */
  #known = new Map<string, string>();

  constructor(source: Source, context: BindContext) {
    this.operator = source.operator;
    this.order = source.order ?? [];
    this.#scope = source.scope;
    this.#context = context;
  }

  async filter(condition: Expression | undefined): Promise<void> {
    for (const term of conjuncts(condition)) {
      const lowered = await this.#lower(term, true);
      this.operator = filter(this.operator, lowered);
    }
  }

  /** The fields that hold these values, computing those that are not there yet. */
  async fields(expressions: Expression[]): Promise<string[]> {
    const fields: string[] = [];
    for (const written of expressions) {
      const expression = await this.#lower(written, false);
      const field = fieldOf(expression) ?? this.#remember(written).field;
      if (!fieldOf(expression)) this.operator = compute(this.operator, [{ field, expression }]);
      fields.push(field);
    }
    return fields;
  }

  /** Groups the rows, and computes every aggregate that `later` calls. Grouping `sets` are indexes into `by`. */
  async aggregate(by: Expression[], later: unknown, sets: number[][] = []): Promise<void> {
    const fields = await this.fields(by);
    const aggregates: Named[] = [];
    const calls = find(later, (node) => isAggregate(node, this.#context));
    for (const call of this.#unknown(calls)) {
      const expression = inOrder(await this.#lower(call, false), this.order);
      aggregates.push({ field: this.#remember(call).field, expression });
    }
    const groups = [...new Set(fields)];
    const levels: Level[] = [];
    for (const call of this.#unknown(find(later, (node) => node.type === 'GROUPING_FUNCTION'))) {
      levels.push({ of: await this.fields(call.children ?? []), field: this.#remember(call).field });
    }
    const kept = [...groups, ...[...aggregates, ...levels].map(({ field }) => field)];
    this.#known = new Map([...this.#known].filter(([, field]) => kept.includes(field)));
    const whole: Aggregate = { kind: 'aggregate', input: this.operator, groups, aggregates };
    const subsets = sets.map((set) => groups.filter((field) => set.some((index) => fields[index] === field)));
    this.operator =
      sets.length > 1 || levels.length > 0 ? await unionOfSets(whole, subsets, levels, this.#context.syntax) : whole;
    this.order = [];
  }

  /** Computes every window function in `later`. */
  async windowFunctions(later: unknown): Promise<void> {
    const byPartition = new Map<string, { partition: string[]; functions: Named[] }>();
    for (const call of this.#unknown(find(later, (node) => node.class === 'WINDOW'))) {
      const partition = [...new Set(await this.fields(call.partitions ?? []))].sort();
      const expression = await this.#lower({ ...call, partitions: partition.map(column) }, false);
      const over = byPartition.get(partition.join()) ?? { partition, functions: [] };
      over.functions.push({ field: this.#remember(call).field, expression: inOrder(expression, this.order) });
      byPartition.set(partition.join(), over);
    }
    for (const over of byPartition.values()) this.operator = { kind: 'over', input: this.operator, ...over };
  }

  /** Expands every UNNEST in `later`. */
  async unnest(later: unknown): Promise<void> {
    const lists: Named[] = [];
    for (const call of this.#unknown(find(later, isUnnest))) {
      const [list, ...options] = argumentsOf(call);
      if (!list || options.length > 0 || find(list, isUnnest).length > 0) throw unsupported('a recursive UNNEST');
      lists.push({ expression: await this.#lower(list, false), field: this.#remember(call).field });
    }
    if (lists.length === 0) return;
    const ordinal = this.#context.newField();
    this.operator = { kind: 'unnest', input: this.operator, lists, ordinal, keepEmpty: false };
  }

  /** Keeps the rows of each partition that come after `offset` others and within `limit`. */
  async keepFirst(partition: string[], orders: Ordering[], limit: number | undefined, offset = 0): Promise<void> {
    const { syntax, newField } = this.#context;
    const numbering = await syntax.parseExpression('row_number() OVER ()');
    const field = newField();
    const functions = [{ field, expression: { ...numbering, partitions: partition.map(column), orders } }];
    this.operator = { kind: 'over', input: this.operator, partition, functions };
    if (limit !== undefined) await this.filter(await syntax.parseExpression(`${field} <= ${offset + limit}`));
    if (offset > 0) await this.filter(await syntax.parseExpression(`${field} > ${offset}`));
  }

  #unknown(calls: Expression[]): Expression[] {
    const distinct = new Map(calls.map((call) => [signature(call), call]));
    return [...distinct].filter(([key]) => !this.#known.has(key)).map(([, call]) => call);
  }

  #remember(expression: Expression): Named {
    const field = this.#context.newField();
    this.#known.set(signature(expression), field);
    return { field, expression };
  }

  /** Puts fields in place of known values and of subqueries. */
  async #lower(written: Expression, filtering: boolean): Promise<Expression> {
    const expression = rewrite(written, (node) => {
      // A constant may be an argument that has to stay one.
      const field = node.class !== 'CONSTANT' || node === written ? this.#known.get(signature(node)) : undefined;
      if (field) return column(field);
      // A subquery's `count(*)` is its own, however much it looks like one of ours.
      return node.class === 'SUBQUERY' ? node : undefined;
    });
    const values = new Map<Expression, Expression>();
    for (const subquery of find(expression, (node) => node.class === 'SUBQUERY')) {
      const child = subquery.child && (await this.#lower(subquery.child, false));
      const outer = { operator: this.operator, scope: this.#scope };
      const whole = filtering && subquery === expression;
      const { operator, value } = await bindSubquery({ ...subquery, child }, outer, whole, this.#context);
      this.operator = operator;
      values.set(subquery, value);
    }
    return rewrite(expression, (node) => values.get(node));
  }
}

export function isAggregate(node: Expression, context: BindContext): boolean {
  return node.class === 'FUNCTION' && context.aggregates.has(node.function_name ?? '');
}

function isUnnest(node: Expression): boolean {
  return node.class === 'FUNCTION' && node.function_name === 'unnest';
}
