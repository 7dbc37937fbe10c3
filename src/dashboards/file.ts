// Reads one dashboard file, and checks it against the project's relations.
import type { z } from 'zod';
import { suggest } from '../project/suggest.ts';
import type { Path, YamlFile } from '../project/yaml.ts';
import { controlIn, fedBy, resolveControl } from './controls.ts';
import { layOut, type Sized } from './grid.ts';
import type { Control, Dashboard } from './model.ts';
import { heading } from './names.ts';
import type { Outlines } from './outlines.ts';
import { resolvePanel } from './panel.ts';
import type { Relation } from './relation.ts';
import { type Notes, namesOf } from './roles.ts';
import { type ControlSpec, controlSchemas, fileSchema, type PanelSpec, panelSchemas } from './schema.ts';

export interface Surroundings {
  relations: Relation[];
  /** Relations whose statements have mistakes, in lower case. What shows them is not blamed as well. */
  broken: ReadonlySet<string>;
  outlines: Outlines;
}

/** A panel or a control, without the keys that have mistakes. */
interface Part<Spec> {
  spec: Spec;
  notes: Notes;
  /** No key was left out. */
  whole: boolean;
  relation?: Relation;
}

export function readDashboard(name: string, yaml: YamlFile, around: Surroundings): Dashboard & { position?: number } {
  const { kept: file } = yaml.salvage(fileSchema, yaml.value, []);
  const declared = Object.entries(file.controls ?? {}).map(([control, value]) => ({
    name: control,
    part: readPart<ControlSpec>(yaml, ['controls', control], value, 'control', controlSchemas, around),
  }));
  const parts = (file.panels ?? []).flatMap(
    (value, index) => readPart<PanelSpec>(yaml, ['panels', index], value, 'panel', panelSchemas, around) ?? [],
  );

  const controls: Control[] = [];
  const admit = (control: Control, refuse: (message: string, hint: string) => void): void => {
    const claims = (of: Control): string[] => [of.name.toLowerCase(), ...fedBy(of)];
    const twin = controls.find((other) => claims(other).some((claim) => claims(control).includes(claim)));
    if (!/^\p{L}[\p{L}\p{N}_]*$/u.test(control.name))
      refuse(
        `a control cannot be named "${control.name}"`,
        'start with a letter, and go on with letters, digits and _',
      );
    else if (twin) refuse(`"${control.name}" would do the work of the control "${twin.name}"`, 'keep one of them');
    controls.push(control);
  };
  for (const { name: control, part } of declared) {
    const resolved = part ? resolveControl(control, part.spec, part.relation, part.notes) : valueControl(control);
    admit(resolved, (message, hint) => yaml.noteKey(['controls', control], message, hint));
  }
  for (const { spec, notes } of parts) {
    for (const [control, note] of controlsSetBy(spec, notes)) {
      const known = controls.find((other) => other.name === control);
      if (!known) admit(valueControl(control), note);
      else if (known.type === 'time') note(`a click cannot set the time control "${control}"`, 'name another control');
    }
  }

  // A part that could not be read may be what feeds a parameter.
  const sure =
    parts.length === file.panels?.length &&
    (file.controls !== undefined || !yaml.has(['controls'])) &&
    [...declared.map(({ part }) => part), ...parts].every((part) => part?.whole);
  if (sure) for (const { part } of declared) if (part) checkFed(part, {}, controls);
  const sized = parts.flatMap((part): Sized[] => {
    const { spec, notes, relation } = part;
    if (sure) checkWhere(spec, controls, notes);
    if (sure) checkFed(part, spec.parameters ?? {}, controls);
    const outlines = spec.type === 'map' && spec.outlines ? around.outlines.add(spec.outlines, notes) : undefined;
    const panel = relation && resolvePanel(spec, relation, notes);
    if (!panel) return [];
    return [{ panel: panel.type === 'map' ? { ...panel, outlines } : panel, width: spec.width, height: spec.height }];
  });
  if (sure && sized.length === parts.length) {
    const sources = [...declared.map(({ part }) => part), ...parts].flatMap((part) => part?.relation ?? []);
    for (const control of controls.slice(0, declared.length)) warnIfIdle(control, sized, sources, yaml);
  }

  const { title = heading(name.replaceAll('-', ' ')), description, latency = false, position } = file;
  return { name, title, description, latency, position, controls, panels: layOut(sized) };
}

function readPart<Spec extends object>(
  yaml: YamlFile,
  path: Path,
  value: unknown,
  noun: string,
  schemas: Record<string, z.ZodObject>,
  { relations, broken }: Surroundings,
): Part<Spec> | undefined {
  const types = Object.keys(schemas);
  const type = (value as { type?: unknown } | null)?.type;
  if (typeof type !== 'string') {
    yaml.note(path, `a ${noun} needs a "type"`, `write { type: ... } with one of: ${types.join(', ')}`);
    return undefined;
  }
  if (!types.includes(type)) {
    yaml.note([...path, 'type'], `unknown type of ${noun} "${type}"`, suggest(type, types));
    return undefined;
  }
  const { kept, whole } = yaml.salvage(schemas[type] as z.ZodObject, value, path);
  const notes: Notes = {
    value: (at, message, hint) => yaml.note([...path, ...at], message, hint),
    key: (at, message, hint) => yaml.noteKey([...path, ...at], message, hint),
    // A misspelt key is reason enough for what it leaves unsaid.
    lack: (message, hint) => whole && yaml.note(path, message, hint),
  };
  const from = kept.from as string | undefined;
  const relation = relations.find(({ name }) => name.toLowerCase() === from?.toLowerCase());
  if (from && !relation && !broken.has(from.toLowerCase()))
    notes.value(['from'], `unknown stream, table, view or query "${from}"`, suggest(from, namesOf(relations)));
  return { spec: kept as Spec, notes, whole, relation };
}

function valueControl(name: string): Control {
  return { type: 'value', name, label: heading(name) };
}

/** Each control that a click on the panel sets, and a way to note a mistake where it is named. */
function controlsSetBy(spec: PanelSpec, notes: Notes): [string, (message: string, hint: string) => void][] {
  const pick = spec.type === 'map' ? spec.pick : undefined;
  if (pick && pick.lat === pick.lon) notes.value(['pick', 'lon'], '"pick" needs two controls', 'name another');
  const at = (control: string, note: Notes['key'], path: Path): ReturnType<typeof controlsSetBy>[number] => [
    control,
    (message, hint) => note(path, message, hint),
  ];
  return [
    ...Object.keys(spec.click ?? {}).map((control) => at(control, notes.key, ['click', control])),
    ...(pick ? (['lat', 'lon'] as const).map((axis) => at(pick[axis], notes.value, ['pick', axis])) : []),
  ];
}

function checkWhere({ where = {} }: PanelSpec, controls: Control[], notes: Notes): void {
  const names = namesOf(controls.filter(({ type }) => type !== 'time'));
  for (const [column, value] of Object.entries(where)) {
    const control = controlIn(value);
    if (control === undefined || names.includes(control)) continue;
    if (controls.some(({ name }) => name === control)) {
      notes.value(['where', column], `"${control}" is a time control`, `write "time: ${column}" in place of it`);
    } else {
      const hint =
        names.length > 0 ? suggest(control, names) : `add it under "controls", or write $${value} for the text`;
      notes.value(['where', column], `unknown control "${control}"`, hint);
    }
  }
}

function checkFed({ relation, notes }: Part<unknown>, fixed: object, controls: Control[]): void {
  const fed = [...Object.keys(fixed).map((name) => name.toLowerCase()), ...controls.flatMap(fedBy)];
  for (const { name, required } of relation?.parameters ?? []) {
    if (!required || fed.includes(name.toLowerCase())) continue;
    const control = /^(since|until)$/i.test(name) ? 'a time control' : `a control named "${name}"`;
    const hint = `add ${control}, set it under a panel's "parameters", or give it a DEFAULT`;
    notes.value(['from'], `nothing feeds the parameter "${name}" of "${relation?.name}"`, hint);
  }
}

function warnIfIdle(control: Control, sized: Sized[], sources: Relation[], yaml: YamlFile): void {
  const { name, type } = control;
  const parameters = namesOf(sources.flatMap((relation) => relation.parameters ?? []));
  if (parameters.some((parameter) => fedBy(control).includes(parameter.toLowerCase()))) return;
  const limits = ({ panel: { time, where } }: Sized): boolean =>
    type === 'time' ? !!time : Object.values(where).some((value) => 'control' in value && value.control === name);
  if (sized.some(limits)) return;
  const hint =
    type === 'time'
      ? 'name a column in a panel\'s "time", or give a query the parameters since and until'
      : `write where: { COLUMN: $${name} } in a panel, or give a query the parameter ${name}`;
  yaml.noteKey(['controls', name], `the control "${name}" changes no panel`, hint, 'warning');
}
