import { suggest } from '../project/suggest.ts';
import { isNumeric, isTemporal, parseType } from '../sql/types.ts';
import type { Field, Unit } from './model.ts';
import { heading } from './names.ts';
import type { Relation } from './relation.ts';
import type { FieldSpec } from './schema.ts';

/** Takes the mistakes of one part of a file. Paths start at that part. */
export interface Notes {
  value(path: PropertyKey[], message: string, hint: string): void;
  /** For a mistake in the last key of `path`. */
  key(path: PropertyKey[], message: string, hint: string): void;
  /** For something that is neither written nor has a default. */
  lack(message: string, hint: string): void;
}

const needs = {
  anything: (): boolean => true,
  'a single value': (type: string): boolean => parseType(type).kind === 'scalar',
  'a number': isNumeric,
  'a time': isTemporal,
  'a number or a time': (type: string): boolean => isNumeric(type) || isTemporal(type),
  text: (type: string): boolean => type === 'VARCHAR',
};

export type Need = keyof typeof needs;

export function meets(need: Need, { type }: Field): boolean {
  return needs[need](type);
}

/** Gives the roles of a panel or a control to a relation's columns. A role with a mistake stays empty. */
export class Roles {
  readonly relation: Relation;
  readonly notes: Notes;

  constructor(relation: Relation, notes: Notes) {
    this.relation = relation;
    this.notes = notes;
  }

  /** The column that is written at `path`. */
  find(path: PropertyKey[], spec: FieldSpec, need: Need, note = this.notes.value): Field | undefined {
    const { column: name, label, unit, additive } = typeof spec === 'string' ? ({ column: spec } as Detailed) : spec;
    const at = typeof spec === 'string' ? path : [...path, 'column'];
    const { columns, name: relation } = this.relation;
    const found = this.named(name);
    if (!found) {
      note(at, `"${relation}" has no column "${name}"`, suggest(name, namesOf(columns)));
    } else if (!meets(need, found)) {
      const fitting = namesOf(columns.filter((column) => meets(need, column)));
      const hint = fitting.length > 0 ? `use one of: ${fitting.join(', ')}` : `cast it in the SELECT of "${relation}"`;
      note(at, `"${String(path[0])}" needs ${need}, but "${found.name}" is ${found.type}`, hint);
    } else {
      // A name keeps its ending if the values no longer show it.
      const plain = unit === 'none' ? heading(found.name) : found.label;
      const shown = unit === undefined ? found.unit : parseUnit(unit);
      // Whoever says that it is additive knows that the rows share no values.
      const distinct = additive ? undefined : found.distinct;
      return { ...found, label: label ?? plain, unit: shown, additive: additive ?? found.additive, distinct };
    }
    return undefined;
  }

  named(name: string): Field | undefined {
    return this.relation.columns.find((column) => column.name.toLowerCase() === name.toLowerCase());
  }

  /** A role that may stay empty, as it does for `none`. */
  optional(key: string, spec: FieldSpec | undefined, need: Need, fallback?: Field): Field | undefined {
    if (spec === undefined) return fallback;
    return spec === 'none' ? undefined : this.find([key], spec, need);
  }

  one(key: string, spec: FieldSpec | undefined, need: Need, fallback: Field | undefined): Field | undefined {
    if (spec !== undefined) return this.find([key], spec, need);
    if (!fallback) this.#lack(key, need);
    return fallback;
  }

  /** At least one column. */
  many(key: string, spec: FieldSpec | FieldSpec[] | undefined, need: Need, fallback: Field[]): Field[] | undefined {
    if (spec === undefined) {
      if (fallback.length > 0) return fallback;
      this.#lack(key, need);
      return undefined;
    }
    const found = Array.isArray(spec)
      ? spec.map((item, index) => this.find([key, index], item, need))
      : [this.find([key], spec, need)];
    return found.every((field) => field !== undefined) ? found : undefined;
  }

  /** Those of `fields` that are none of the columns that are written or chosen already. */
  besides(fields: Field[], ...taken: (FieldSpec | FieldSpec[] | Field | Field[] | undefined)[]): Field[] {
    const names = taken
      .flat()
      .map((item) => (typeof item === 'object' ? ('column' in item ? item.column : item.name) : item));
    return fields.filter(({ name }) => !names.some((other) => other?.toLowerCase() === name.toLowerCase()));
  }

  #lack(key: string, need: Need): void {
    const { columns, name } = this.relation;
    const fitting = namesOf(columns.filter((column) => meets(need, column)));
    const hint =
      fitting.length > 0
        ? `add "${key}:" with one of: ${fitting.join(', ')}`
        : `it needs ${need}: add one to "${name}", or use another type of panel`;
    this.notes.lack(`no column of "${name}" is an obvious "${key}"`, hint);
  }
}

type Detailed = Exclude<FieldSpec, string>;

export function namesOf(named: { name: string }[]): string[] {
  return named.map(({ name }) => name);
}

function parseUnit(text: string): Unit | undefined {
  if (text === 'none') return undefined;
  const aliases: Record<string, Unit> = { '%': 'percent', s: 'seconds', ms: 'milliseconds', m: 'meters' };
  if (Object.hasOwn(aliases, text)) return aliases[text];
  if (/^(bytes|percent|seconds|milliseconds|meters)$/.test(text)) return text as Unit;
  return /^[A-Z]{3}$/.test(text) && Intl.supportedValuesOf('currency').includes(text)
    ? { currency: text }
    : { suffix: text };
}
