import { suggest } from '../project/suggest.ts';
import type { ChoiceControl, Control } from './model.ts';
import { heading } from './names.ts';
import type { Relation } from './relation.ts';
import { type Notes, Roles } from './roles.ts';
import type { ControlSpec } from './schema.ts';

/** `relation` is the one that `from` names, if there is such. */
export function resolveControl(name: string, spec: ControlSpec, relation: Relation | undefined, notes: Notes): Control {
  const named = { name, label: spec.label ?? heading(name) };
  if (spec.type === 'time') return { type: 'time', ...named, defaultMs: spec.default };
  if (spec.type === 'value') return { type: 'value', ...named, default: spec.default };
  return { type: spec.type, ...named, default: spec.default, options: optionsOf(name, spec, relation, notes) };
}

function optionsOf(
  name: string,
  spec: Extract<ControlSpec, { type: 'select' | 'search' }>,
  relation: Relation | undefined,
  notes: Notes,
): ChoiceControl['options'] {
  const { type, from, column, options } = spec;
  if (from && options) notes.key(['options'], '"options" does not go with "from"', 'give only one of them');
  if (!from && column) notes.key(['column'], '"column" goes with "from"', 'add "from:", or remove it');
  else if (!from && !options && type === 'select') notes.lack('a select needs options', 'add "from:" or "options:"');
  if (type === 'select' && options && spec.default !== undefined && !options.includes(spec.default))
    notes.value(['default'], `"${spec.default}" is none of the options`, suggest(spec.default, options));
  if (!relation) return options;
  const roles = new Roles(relation, notes);
  const [only, rival] = relation.columns.length === 1 ? relation.columns : relation.labels;
  const found = roles.one('column', column, 'a single value', roles.named(name) ?? (rival ? undefined : only));
  return found && { from: relation.name, column: found.name };
}

/** The query parameters that a control feeds, in lower case. */
export function fedBy({ type, name }: Pick<Control, 'type' | 'name'>): string[] {
  return type === 'time' ? ['since', 'until'] : [name.toLowerCase()];
}

/** `$name` stands for a control, and `$$name` for the text `$name`. */
export function controlIn(value: string): string | undefined {
  return /^\$([\p{L}_].*)$/su.exec(value)?.[1];
}
