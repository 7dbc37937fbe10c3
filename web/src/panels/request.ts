// What a panel asks of the server, given the controls.
import type { Period, ReadOptions, RelationInfo } from '../../../src/api.ts';
import type { Panel } from '../../../src/dashboards/model.ts';
import type { Request } from '../live/connection.ts';
import type { Values } from './kind.ts';

/** A panel, or whatever else reads a relation under the controls. */
type Reading = Pick<Panel, 'from' | 'parameters' | 'where' | 'time' | 'click'>;

const isBound = (name: string): boolean => /^(since|until)$/i.test(name);

function lookUp(values: Values, name: string): string | undefined {
  return Object.entries(values).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
}

/** Whether the time control limits a column of the panel, or feeds a parameter of its query. */
export function followsTime(panel: Reading, { parameters = [] }: RelationInfo): boolean {
  return panel.time !== undefined || parameters.some(({ name }) => isBound(name) && !lookUp(panel.parameters, name));
}

/** The required parameters that nothing has given a value. */
export function missingParameters(panel: Reading, { parameters = [] }: RelationInfo, values: Values): string[] {
  return parameters
    .filter(({ name, required }) => required && !isBound(name))
    .map(({ name }) => name)
    .filter((name) => (lookUp(panel.parameters, name) ?? lookUp(values, name)) === undefined);
}

/** The empty controls without which a number would show just any of a view's groups. */
export function missingChoices(panel: Panel, { kind, key, window }: RelationInfo, values: Values): string[] {
  const arbitrary = panel.order.every((term) => [...key, window?.start, window?.end].includes(term.replace(/^-/, '')));
  if (panel.type !== 'number' || kind !== 'view' || !arbitrary) return [];
  return Object.entries(panel.where).flatMap(([column, source]) =>
    key.includes(column) && 'control' in source && lookUp(values, source.control) === undefined ? source.control : [],
  );
}

export function requestOf(
  panel: Reading,
  relation: RelationInfo,
  { values, period }: { values: Values; period?: Period },
  asked: ReadOptions,
): Request {
  const parameters = (relation.parameters ?? []).map(({ name }) => [
    name,
    lookUp(panel.parameters, name) ?? lookUp(values, name),
  ]);
  const where = Object.entries(panel.where).map(([column, source]) => [
    column,
    'value' in source ? source.value : lookUp(values, source.control),
  ]);
  const given = (pairs: (string | undefined)[][]): Record<string, string> =>
    Object.fromEntries(pairs.filter(([, value]) => value !== undefined));
  const sorted = (asked.order ?? []).map((term) => term.replace(/^-/, '')).filter((name) => name !== '_id');
  const needed = [...Object.values(panel.click), ...(asked.summary ? [] : sorted)];
  return {
    name: panel.from,
    recent: true,
    // A range with no ends still fills a query's required `since` and `until`.
    range: followsTime(panel, relation) ? { ...period, column: period && panel.time } : undefined,
    ...asked,
    columns: asked.columns && [...new Set([...asked.columns, ...needed])],
    parameters: { ...given(parameters), ...asked.parameters },
    where: { ...given(where), ...asked.where },
  };
}
