import type { RelationInfo, ViewExplanation } from '../api.ts';
import { whyOff } from '../connectors/off.ts';
import { type RelationPlan, type ViewPlan, visibleKey } from '../plan/catalog.ts';
import { inputIdOf, ownStreams } from '../plan/inputs.ts';
import type { QueryPlan } from '../plan/project.ts';
import { slideAndSize } from '../plan/windows.ts';
import { textOf } from '../project/diagnostic.ts';
import type { Blueprint } from './blueprint.ts';
import { type Core, momentOf } from './core.ts';
import { hiddenKey } from './live/feed-shape.ts';
import { outlineOf } from './outline.ts';
import { pastPresentOf } from './present.ts';

/** In the order in which they are declared, and then Freshet's own streams. */
export function describeRelations(core: Core): RelationInfo[] {
  const { blueprint, journal, views } = core;
  const { inputs, views: viewDefinitions, queries } = blueprint.project;
  const { watermarkOf } = momentOf(core);

  const iso = (ms = NaN): string | undefined => (Number.isFinite(ms) ? new Date(ms).toISOString() : undefined);
  const namesOf = (ids: string[]): string[] => ids.map((id) => (blueprint.catalog.get(id) as RelationPlan).name);

  function common(name: string, kind: RelationInfo['kind']): RelationInfo {
    const plan = blueprint.catalog.get(name.toLowerCase()) as RelationPlan;
    const { window } = plan.shape;
    const [start, end] = [window?.fields.start, window?.fields.end].map(
      (field) => plan.shape.columns.find((column) => column.field === field)?.name,
    );
    const lengths = window && slideAndSize(window.spec);
    return {
      ...outlineOf(blueprint, name, kind),
      window: lengths && { ...lengths, start, end },
      retentionMs: plan.kind === 'view' ? plan.retentionMs : undefined,
      watermark: iso(watermarkOf(plan)),
      present: iso(pastPresentOf(core, [plan.id])),
      reads: plan.kind === 'view' ? namesOf(plan.sources).filter((source) => source !== plan.name) : [],
      work: plan.kind === 'view' ? { ...views.graph.workOf(plan.id) } : undefined,
      error: views.graph.errorOf(plan.id),
    };
  }

  const described = [
    ...inputs.map((definition) => {
      const { entry, source } = journal.input(inputIdOf(definition));
      const { name, kind, schema, span } = definition;
      const counts = { accepted: entry.accepted, rejected: entry.rejected };
      const connector = definition.source && {
        name: definition.source.connector,
        off: whyOff(definition.source.options),
      };
      return { span, info: { ...common(name, kind), format: schema.options.format, counts, connector, source } };
    }),
    ...viewDefinitions.map(({ name, span, select }) => {
      const upkeep = upkeepOf(blueprint.catalog.get(name.toLowerCase()) as ViewPlan);
      return { span, info: { ...common(name, 'view'), sql: textOf(select), upkeep } };
    }),
    ...queries.map(({ name, span, select }) => {
      const { sources } = blueprint.queries.get(name.toLowerCase()) as QueryPlan;
      const origin = { reads: namesOf(sources), sql: textOf(select), present: iso(pastPresentOf(core, sources)) };
      return { span, info: { ...outlineOf(blueprint, name, 'query'), ...origin } };
    }),
  ];
  return described
    .sort((a, b) => a.span.file.localeCompare(b.span.file) || a.span.start - b.span.start)
    .map(({ info }): RelationInfo => info)
    .concat(ownStreams.map(({ name, kind }) => common(name, kind)));
}

export function explainViews({ project, catalog }: Blueprint): ViewExplanation[] {
  return project.views.flatMap(({ name }) => {
    const plan = catalog.get(name.toLowerCase());
    return plan?.kind === 'view' ? [{ name, key: visibleKey(plan.shape) ?? hiddenKey, ...upkeepOf(plan) }] : [];
  });
}

function upkeepOf(plan: ViewPlan): Pick<ViewExplanation, 'stages' | 'state'> {
  return { stages: plan.notes, state: stateOf(plan) };
}

function stateOf({ stages, shape, retentionMs, keepsExpired }: ViewPlan): string {
  const parts = stages.map((stage) => {
    if (stage.kind === 'join') return 'the rows of both sides of a join';
    if (stage.kind !== 'scope') return undefined;
    const scope = [stage.time?.kind === 'window' && 'window', stage.output.hashed.length > 0 && 'key']
      .filter(Boolean)
      .join(' and ');
    return stage.compact ? `what it has folded${scope && ` per ${scope}`}` : 'its input rows';
  });
  const result = retentionMs === undefined || keepsExpired ? 'its result' : 'its result within the retention';
  const bound = shape.expiry ? `, for as long as the retention of "${shape.expiry.stream}" keeps their events` : '';
  const kept = [...new Set(parts.filter(Boolean))].join(', ');
  return `${kept && `${kept}${bound}, and `}${result}${kept ? '' : bound}`;
}
