import type { Syntax } from '../sql/syntax.ts';
import type { Operator } from './operators.ts';
import { type Branch, listOf, type ScopeStage, type Shape, type Sql, type Stage } from './stages.ts';

/** Rows on their way to the next stage. */
export interface Flow extends Omit<Shape, 'columns' | 'types' | 'order'> {
  branches: Branch[];
  fields: string[];
  /** The stage that the rows come from, while more work can still become part of its body. */
  open?: ScopeStage;
}

export interface CompileContext {
  syntax: Syntax;
  stages: Stage[];
  /** One line for each stage, for `explain`. */
  notes: Map<string, () => string>;
  shapeOf(relation: string): Shape;
  newField(): string;
  /** Users' names for fields, where they have any. */
  nameOf(field: string): string | undefined;
  /** The DuckDB types of expressions over the rows of flows. */
  typesOf(expressions: string[], flows: Flow[]): Promise<string[]>;
  /** The event time has to reach the result, as it does in a view with a retention. */
  keepsTime: boolean;
  /** `needed` are the fields that later operators read. */
  compile(operator: Operator, needed: string[]): Promise<Flow>;
}

export const unique = <T>(items: T[]): T[] => [...new Set(items)];

export const stageId = (context: CompileContext): string => `#${context.stages.length}`;

export const sourceBranch = (source: string): Branch[] => [{ source, select: (rows) => rows }];

/** Adds work on single rows. */
export function extend(flow: Flow, step: Sql, newFields: string[] = []): Flow {
  const branches = flow.branches.map(({ source, select }) => ({
    source,
    select: (rows: string, many?: boolean) => step(select(rows, many), many),
  }));
  return { ...flow, branches, fields: [...flow.fields, ...newFields] };
}

/** The fields worth storing. */
export function storedFields(flow: Flow, needed: string[], context: CompileContext): string[] {
  const time = context.keepsTime ? flow.time?.field : undefined;
  const wanted = [...needed, ...flow.key, flow.window?.fields.at, time];
  return flow.fields.filter((field) => wanted.includes(field));
}

/** Closes the open stage: the work so far becomes its body, and the flow goes on from its stored result. */
export function seal(flow: Flow, needed: string[], context: CompileContext): Flow {
  const { open: stage, branches } = flow;
  if (!stage) return flow;
  const { hashed, at } = stage.output;
  const fields = storedFields(flow, [...needed, ...hashed, at ?? ''], context);
  const head = stage.body;
  const tail = (branches[0] as Branch).select;
  stage.body = (state, cut) => `SELECT ${listOf(fields)} FROM (${tail(head(state, cut), cut.many)})`;
  stage.output = { fields, key: flow.key, hashed, at };
  return { ...flow, fields, branches: sourceBranch(stage.id), open: undefined };
}

/** Whether rows that agree on `partition` are in the same window. */
export function withinWindow({ window }: Flow, partition: string[]): boolean {
  if (!window) return false;
  if (partition.includes(window.fields.end)) return true;
  return [window.fields.start, ...window.keys].every((field) => partition.includes(field));
}

export function withoutWindow({ window }: Flow, partition: string[]): string[] {
  return partition.filter((field) => field !== window?.fields.start && field !== window?.fields.end);
}

/** Starts a stage and leaves it open. Its body must give `_diff`. */
export function openScope(
  input: Flow,
  stage: Pick<ScopeStage, 'fold' | 'compact' | 'stateKey' | 'time' | 'body'>,
  scope: { hashed: string[]; at: string | undefined; keeps: string },
  context: CompileContext,
): Flow {
  const open: ScopeStage = {
    ...stage,
    kind: 'scope',
    id: stageId(context),
    input: input.branches,
    output: { fields: [], key: [], hashed: scope.hashed, at: scope.at },
  };
  context.stages.push(open);
  context.notes.set(open.id, () => {
    const names = open.output.hashed.map((field) => context.nameOf(field) ?? 'an expression');
    const keys = names.length > 0 ? `keys (${names.join(', ')})` : '';
    const touched = {
      window: `the ${keys ? `windows and ${keys}` : 'windows'} touched`,
      session: `the sessions around the new times${keys ? ` of the ${keys} touched` : ''}`,
      none: keys ? `the ${keys} touched` : 'its one scope',
    }[open.time?.kind ?? 'none'];
    return `recomputes ${touched}, from ${scope.keeps}`;
  });
  return { ...input, branches: sourceBranch(open.id), open, appendOnly: false, sequence: undefined };
}

/** The expiry of rows that each combine several of the flow's, within one window or not. */
export function combinedExpiry(flow: Flow, windowed: boolean, totals: boolean): Flow['expiry'] {
  const { expiry, window } = flow;
  if (!expiry || expiry.effect === 'totals') return expiry;
  if (windowed && window?.origin === expiry.stream) return { ...expiry, effect: 'windows' };
  return totals || expiry.effect === 'windows' ? { ...expiry, effect: 'totals' } : expiry;
}
