// What a plan says of its relations, without their rows.
import { isKnownAggregate, same, type Traced, trace } from '../dashboards/lineage.ts';
import { unitOf } from '../dashboards/names.ts';
import { type Outline, type Relation, relationOf } from '../dashboards/relation.ts';
import type { RelationPlan } from '../plan/catalog.ts';
import { ownStreams } from '../plan/inputs.ts';
import type { ProjectPlan } from '../plan/project.ts';
import { textOf } from '../project/diagnostic.ts';
import type { Project } from '../project/model.ts';
import type { QueryNode } from '../sql/ast.ts';
import type { Syntax } from '../sql/syntax.ts';
import { feedShapeOf } from './live/feed-shape.ts';

export function outlineOf(plan: ProjectPlan, name: string, kind: Outline['kind']): Outline {
  const id = name.toLowerCase();
  const { columns, key } = feedShapeOf(plan, id);
  const query = plan.queries.get(id);
  if (query) {
    const parameters = query.parameters.map((p) => ({ name: p.name, type: p.type, required: p.default === undefined }));
    return { name, kind, columns, key, appendOnly: false, parameters };
  }
  const relation = plan.catalog.get(id) as RelationPlan;
  const { window, time, appendOnly } = relation.shape;
  const times = [window?.fields.start, window?.fields.end, time?.field];
  const top = window && relation.kind === 'view' && relation.ranked;
  return {
    ...{ name, kind, columns, key, appendOnly },
    time: times.map((field) => relation.shape.columns.find((column) => column.field === field)?.name).find(Boolean),
    shape: window?.spec.kind === 'session' ? 'sessions' : top ? 'top' : undefined,
  };
}

/** The relations that could be planned, in the order of their statements, and then Freshet's own. */
export async function relationsOf(project: Project, plan: ProjectPlan, syntax: Syntax): Promise<Relation[]> {
  const declared = [
    ...project.inputs,
    ...project.views.map((view) => ({ ...view, kind: 'view' as const })),
    ...project.queries.map((query) => ({ ...query, kind: 'query' as const })),
  ].sort((a, b) => a.span.file.localeCompare(b.span.file) || a.span.start - b.span.start);
  const outlines = new Map<string, Outline>();
  const selects = new Map<string, QueryNode>();
  const traced = new Map<string, Traced[]>();
  for (const definition of [...declared, ...ownStreams]) {
    const id = definition.name.toLowerCase();
    if (!plan.catalog.has(id) && !plan.queries.has(id)) continue;
    outlines.set(id, outlineOf(plan, definition.name, definition.kind));
    if ('select' in definition) {
      const node = await syntax.parse(textOf(definition.select));
      selects.set(id, project.macros.length > 0 ? await syntax.exposed(node, isKnownAggregate) : node);
    } else {
      // An input's number is a reading, which is unknown between two rows, and not zero.
      const columns = definition.schema.columns.map(({ name, generated = '' }) => ({
        ...{ name, additive: false, unit: unitOf(name) },
        geohash: /^\W*geohash\s*\(/i.test(generated),
      }));
      traced.set(id, columns);
    }
  }

  function columnsOf(id: string): Traced[] {
    const select = selects.get(id);
    if (traced.has(id) || !select) return traced.get(id) ?? [];
    // A recursive CTE may have the name of the view that it is in.
    traced.set(id, []);
    const found = trace(select, columnsOf);
    const columns = (outlines.get(id) as Outline).columns.map(({ name }, index, all) => {
      const unnamed = found.length === all.length && found[index]?.name === '' ? found[index] : undefined;
      return { ...(found.find((column) => same(name, column.name)) ?? unnamed), name };
    });
    traced.set(id, columns);
    return columns;
  }
  return [...outlines].map(([id, outline]) => relationOf(outline, columnsOf(id)));
}
