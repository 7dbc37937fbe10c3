import { digestOf } from '../digest.ts';
import { FreshetError, messageOf } from '../error.ts';
import { type Diagnostic, type Span, textOf } from '../project/diagnostic.ts';
import { diagnosticFromDuckDB } from '../project/engine-error.ts';
import type { Project, SinkDefinition, ViewDefinition } from '../project/model.ts';
import { reservedColumn } from '../project/names.ts';
import { objectsIn, type QueryNode, type SelectNode } from '../sql/ast.ts';
import type { Column } from '../sql/database.ts';
import { mistake, positionOf, type Syntax } from '../sql/syntax.ts';
import {
  type Catalog,
  emptyVisibleRows,
  type InputPlan,
  type InputSpec,
  type RelationPlan,
  type ViewPlan,
} from './catalog.ts';
import { ownStreams, planCurrent, planInput } from './inputs.ts';
import { compileQuery, requireWatermark } from './query.ts';
import type { Callable } from './query-calls.ts';
import { resolveReferences, withRelations } from './references.ts';
import { type PlanContext, planView } from './view.ts';

export interface QueryPlan extends Callable {
  columns: Column[];
  /** The relations that it reads, by id. */
  sources: string[];
  /** It has no GROUP BY over its aggregates, so it always gives one row. */
  oneRow: boolean;
}

export interface ProjectPlan {
  catalog: Catalog;
  /** By name in lower case. */
  queries: ReadonlyMap<string, QueryPlan>;
  sinks: SinkDefinition[];
}

export async function planInputs(
  specs: readonly InputSpec[],
  syntax: Syntax,
  timeZone: string,
): Promise<Map<string, RelationPlan>> {
  const catalog = new Map<string, RelationPlan>();
  for (const spec of [...ownStreams, ...specs]) {
    const generated: QueryNode[] = [];
    for (const column of spec.schema.columns)
      if (column.generated) generated.push(await syntax.parse(`SELECT ${column.generated}`));
    const generatedWith = generated.length > 0 ? digestOf([timeZone, await syntax.macroBodies(generated)]) : undefined;
    const input = planInput({ ...spec, generatedWith });
    catalog.set(input.id, input);
    if (input.current) catalog.set(input.current, await planCurrent(input, { syntax, catalog, timeZone }));
  }
  return catalog;
}

export function inputSpecsOf({ inputs }: Project): InputSpec[] {
  return inputs.map(({ span: _span, source, ...spec }) => ({ ...spec, mirror: source?.mirror ?? false }));
}

/** Plans all that can be planned, and reports each mistake once: not again for what reads a broken view. */
export async function planProject(
  project: Project,
  syntax: Syntax,
): Promise<{ plan: ProjectPlan; diagnostics: Diagnostic[] }> {
  const { timeZone } = project;
  const catalog = await planInputs(inputSpecsOf(project), syntax, timeZone);
  const context: PlanContext = { syntax, catalog, timeZone };
  const diagnostics: Diagnostic[] = [];
  const broken = new Set(project.broken.map((name) => name.toLowerCase()));
  const waiting = new Map(project.views.map((view) => [view.name.toLowerCase(), view]));
  const readsBroken = (node: QueryNode): boolean => namesIn(node).some((name) => broken.has(name));

  async function attempt(name: string, select: Span, work: (node: QueryNode) => Promise<void>): Promise<void> {
    let node: QueryNode | undefined;
    try {
      node = await syntax.parse(textOf(select));
      await work(node);
    } catch (error) {
      const hint = error instanceof FreshetError && error.hint ? { hint: error.hint } : {};
      const blamed = node && /unknown|does not exist|cannot be read here/.test(messageOf(error)) && readsBroken(node);
      if (!blamed) diagnostics.push({ ...diagnosticFromDuckDB(error, select, positionOf(error)), ...hint });
      broken.add(name.toLowerCase());
    }
  }

  async function planNamed(view: ViewDefinition, path: string[]): Promise<void> {
    const id = view.name.toLowerCase();
    waiting.delete(id);
    await attempt(view.name, view.select, async (node) => {
      const resolved = await resolveReferences(node, syntax, timeZone);
      for (const { name, position } of resolved.references) {
        if (name === id || path.includes(name)) {
          throw mistake(
            `views read each other in a circle: ${[...path, id].slice([...path, id].indexOf(name)).join(' -> ')} -> ${name}`,
            position,
          );
        }
        if (project.queries.some((query) => query.name.toLowerCase() === name)) {
          throw mistake(`"${name}" is a query, which a view cannot read`, position, 'Make it a view.');
        }
        const first = waiting.get(name);
        if (first) await planNamed(first, [...path, id]);
      }
      const plan = await planView(
        { ...resolved, id, name: view.name, text: await syntax.print(node), retentionMs: view.retentionMs },
        context,
      );
      checkNames(plan.shape.columns);
      checkRetention(plan, catalog);
      for (const source of plan.sources.map((name) => catalog.get(name))) {
        if (source?.kind === 'view') source.keepsExpired = source.retentionMs !== undefined;
      }
      plan.hasSinks = project.sinks.some(({ from }) => from.name.toLowerCase() === id);
      catalog.set(id, plan);
      if (plan.recomputedWhole && plan.inputs.some((input) => input === input.toLowerCase())) {
        const message = `"${view.name}" ${plan.notes[0]}, so its cost grows with its input`;
        diagnostics.push({ severity: 'warning', message, span: view.span });
      }
    });
  }
  for (const view of project.views) if (waiting.has(view.name.toLowerCase())) await planNamed(view, []);

  const queries = new Map<string, QueryPlan>();
  const callable = new Map<string, Callable>();
  for (const { name, parameters, select } of project.queries) {
    const node = await syntax.parse(textOf(select)).catch(() => undefined);
    if (node) callable.set(name.toLowerCase(), { name, parameters, node });
  }
  const unplanned = new Map(project.queries.map((query) => [query.name.toLowerCase(), query]));

  async function planQuery(id: string): Promise<void> {
    const definition = unplanned.get(id);
    if (!definition) return;
    unplanned.delete(id);
    const { name, parameters, select } = definition;
    // Those that it may read come first, so that their mistakes are not reported again as its own.
    for (const other of namesIn(callable.get(id)?.node)) await planQuery(other);
    await attempt(name, select, async (node) => {
      const samples = new Map(
        parameters.map((p) => [p.name.toLowerCase(), `(${p.default ?? sampleOf(p.type)})::${p.type}`]),
      );
      const { sql, references } = await compileQuery(
        node,
        samples,
        { now: 0, watermarkOf: () => 0 },
        { ...context, queries: callable, callers: [name] },
      );
      const columns = await syntax.describe(
        withRelations(
          sql,
          references.map(({ relation }) => emptyVisibleRows(relation.shape)),
        ),
      );
      checkNames(columns);
      const sources = [...new Set(references.map(({ relation }) => relation.id))];
      const oneRow = await givesOneRow(node, syntax);
      queries.set(id, { name, parameters, node, columns, sources, oneRow });
    });
    if (broken.has(id)) callable.delete(id);
  }
  for (const id of [...unplanned.keys()]) await planQuery(id);
  const sinks = project.sinks.filter(({ from }) => !broken.has(from.name.toLowerCase()));
  return { plan: { catalog, queries, sinks }, diagnostics };
}

/** Every name that may be a relation's or a query's, in lower case. */
function namesIn(node: QueryNode | undefined): string[] {
  return [...objectsIn(node)]
    .flatMap(({ table_name, function_name, column_names }) => [
      table_name,
      function_name,
      (column_names as string[] | undefined)?.[0],
    ])
    .flatMap((name) => (typeof name === 'string' ? name.toLowerCase() : []));
}

/** A value that binds wherever one of its type does. A window's size cannot be NULL. */
function sampleOf(type: string): string {
  return type === 'INTERVAL' ? "'1 hour'" : /INT/.test(type) && !/[[(]/.test(type) ? '1' : 'NULL';
}

async function givesOneRow(node: QueryNode, syntax: Syntax): Promise<boolean> {
  const { select_list, group_expressions, aggregate_handling } = node as SelectNode;
  if (!select_list || group_expressions.length > 0 || aggregate_handling !== 'STANDARD_HANDLING') return false;
  const kinds: string[] = [];
  for (const { class: kind, function_name } of objectsIn(select_list)) {
    if (kind === 'SUBQUERY') return false;
    if (kind === 'FUNCTION') kinds.push(await syntax.kindOf(function_name as string));
  }
  return kinds.includes('aggregate') && !kinds.includes('opaque');
}

function checkNames(columns: Column[]): void {
  const [reserved] = columns.flatMap(({ name }) => reservedColumn(name) ?? []);
  if (reserved) throw mistake(reserved.message, 0, reserved.hint);
}

function checkRetention(plan: ViewPlan, catalog: Catalog): void {
  const { shape, name, retentionMs, stages } = plan;
  if (retentionMs !== undefined) {
    if (!shape.window && !shape.time) {
      const hint = plan.recomputedWhole
        ? `They are lost since it ${plan.notes[0]}. Put the retention on a view that it reads.`
        : 'Group by a window, or select from a stream with a WATERMARK without grouping its time away.';
      throw mistake(`"${name}" has a retention, but its rows have no window and no event time`, 0, hint);
    }
    requireWatermark(catalog, plan, 'a retention', 0);
  }
  const result = stages.at(-1);
  const freezable = result?.kind !== 'join' && result?.output.at && shape.window;
  if (shape.expiry?.effect === 'totals' || (shape.expiry?.effect === 'windows' && !freezable)) {
    const { name: stream, spec } = catalog.get(shape.expiry.stream) as InputPlan;
    const window = spec.watermark
      ? `Group by a window, such as TUMBLE(${stream}, ${spec.watermark.column}, INTERVAL 1 HOUR),`
      : 'Give the stream a WATERMARK. Group by a window over that column';
    throw mistake(
      `"${name}" would lose data: it sums up rows that the retention of "${stream}" drops`,
      0,
      `${window} in one view, which outlives the rows, and sum that view up in another. A query may sum up the rows that are still there.`,
    );
  }
}
