import { suggest } from '../project/suggest.ts';
import { isNumeric } from '../sql/types.ts';
import {
  type Body,
  heatmapBody,
  histogramBody,
  numberBody,
  rankingBody,
  rowsBody,
  scatterBody,
  seriesBody,
} from './bodies.ts';
import { controlIn } from './controls.ts';
import { mapBody } from './map.ts';
import type { Panel } from './model.ts';
import { heading } from './names.ts';
import type { Relation } from './relation.ts';
import { type Notes, namesOf, Roles } from './roles.ts';
import type { PanelSpec } from './schema.ts';

const unheard: Notes = { value() {}, key() {}, lack() {} };

/** A panel with every default filled in, or nothing if the relation has no columns for its type. */
export function resolvePanel(spec: PanelSpec, relation: Relation, notes: Notes = unheard): Panel | undefined {
  const roles = new Roles(relation, notes);
  const body = bodyOf(spec, roles);
  const time = roles.optional('time', spec.time, 'a time')?.name;
  const order = orderOf(spec, roles);
  const links = { parameters: parametersOf(spec, roles), where: whereOf(spec, roles), click: clickOf(spec, roles) };
  if (!body) return undefined;
  // The newest window comes first, whatever the order within it.
  const newest = body.type === 'ranking' && body.newest ? [`-${body.newest.name}`] : [];
  return {
    ...body,
    ...links,
    id: `${spec.type}-${relation.name}`,
    from: relation.name,
    title: spec.title ?? heading(relation.name),
    description: spec.description,
    width: spec.width ?? body.width,
    height: spec.height ?? body.height,
    time: spec.time === undefined ? body.time : time,
    order: order ? [...new Set([...newest, ...order])] : body.order,
    limit: spec.limit ?? body.limit,
  };
}

function bodyOf(spec: PanelSpec, roles: Roles): Body | undefined {
  switch (spec.type) {
    case 'number':
      return numberBody(spec, roles);
    case 'line':
    case 'area':
    case 'bars':
      return seriesBody(spec, roles);
    case 'ranking':
      return rankingBody(spec, roles);
    case 'scatter':
      return scatterBody(spec, roles);
    case 'histogram':
      return histogramBody(spec, roles);
    case 'heatmap':
      return heatmapBody(spec, roles);
    case 'table':
    case 'log':
      return rowsBody(spec, roles);
    case 'map':
      return mapBody(spec, roles);
  }
}

function orderOf({ order }: PanelSpec, roles: Roles): string[] | undefined {
  if (order === undefined) return undefined;
  return [order].flat().flatMap((term, index) => {
    const [sign, name] = term.startsWith('-') ? ['-', term.slice(1)] : ['', term];
    const { key, appendOnly } = roles.relation;
    if (name === '_id' && (appendOnly || key.includes(name))) return term;
    const field = roles.find(Array.isArray(order) ? ['order', index] : ['order'], name, 'anything');
    return field ? `${sign}${field.name}` : [];
  });
}

function parametersOf({ parameters = {} }: PanelSpec, { relation, notes }: Roles): Panel['parameters'] {
  const declared = namesOf(relation.parameters ?? []);
  const entries = Object.entries(parameters).flatMap(([name, value]) => {
    const found = declared.find((other) => other.toLowerCase() === name.toLowerCase());
    const path = ['parameters', name];
    if (!found) {
      const hint = declared.length > 0 ? suggest(name, declared) : 'to filter by a column, use "where"';
      notes.key(path, `"${relation.name}" has no parameter "${name}"`, hint);
    } else if (controlIn(value)) {
      notes.value(path, '"parameters" takes fixed values', `remove it: a control named "${found}" feeds it`);
    }
    return found ? [[found, unescaped(value)]] : [];
  });
  return Object.fromEntries(entries);
}

function whereOf({ where = {} }: PanelSpec, roles: Roles): Panel['where'] {
  const entries = Object.entries(where).flatMap(([name, value]) => {
    const field = roles.find(['where', name], name, 'a single value', roles.notes.key);
    const control = controlIn(value);
    if (field && !control && isNumeric(field.type) && (value.trim() === '' || Number.isNaN(Number(value)))) {
      const hint = '"where" tests for one value, or for a control written $name. For more, write a CREATE QUERY';
      roles.notes.value(['where', name], `"${field.name}" is ${field.type}, and "${value}" is no number`, hint);
    }
    return field ? [[field.name, control ? { control } : { value: unescaped(value) }]] : [];
  });
  return Object.fromEntries(entries);
}

function clickOf({ click = {} }: PanelSpec, roles: Roles): Panel['click'] {
  const entries = Object.entries(click).flatMap(([control, name]) => {
    const field = roles.find(['click', control], name, 'a single value');
    return field ? [[control, field.name]] : [];
  });
  return Object.fromEntries(entries);
}

function unescaped(value: string): string {
  return value.replace(/^\$\$/, '$');
}
