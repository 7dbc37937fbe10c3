import { FreshetError } from '../error.ts';
import type { InputDefinition } from '../project/model.ts';
import { suggest } from '../project/suggest.ts';
import type { Column } from '../sql/database.ts';
import { identifier } from '../sql/quote.ts';
import { fieldsOfShape, visibleRows } from './compile.ts';
import type { Reference } from './references.ts';
import type { Shape, Stage } from './stages.ts';

export interface InputSpec extends Omit<InputDefinition, 'span' | 'source'> {
  mirror: boolean;
  /** Once planned: a digest of the macros and the zone that its generated columns are computed with. */
  generatedWith?: string;
}

interface Planned {
  /** The name in lower case. Hidden relations have capitals in theirs, which no SQL can name. */
  id: string;
  name: string;
  shape: Shape;
  /** The inputs that its rows come from, by id. */
  inputs: string[];
  /** Changes when its meaning does, and with nothing else. */
  meaning: string;
}

/** Rows in the order of their arrival: a stream, or all versions of a table's rows. */
export interface InputPlan extends Planned {
  kind: 'input';
  spec: InputSpec;
  /** A view of the primary keys that a stream has seen, or of a table's current rows. */
  current?: string;
}

export interface ViewPlan extends Planned {
  kind: 'view';
  /** In order. The last one holds the result. */
  stages: Stage[];
  /** The relations that it reads, by id. */
  sources: string[];
  /** Its ORDER BY, over fields. */
  order: string;
  retentionMs?: number;
  /** Rows that leave by retention stay on disk, since other views read them. */
  keepsExpired: boolean;
  /** A sink reads it, and so gets its rows before they expire. */
  hasSinks: boolean;
  notes: string[];
  ranked: boolean;
  recomputedWhole: boolean;
}

export type RelationPlan = InputPlan | ViewPlan;

/** By id; each relation comes after those that it reads. */
export type Catalog = ReadonlyMap<string, RelationPlan>;

export function lookUpRelation(catalog: Catalog, { name, position }: Omit<Reference, 'lastWindow'>): RelationPlan {
  const found = catalog.get(name.toLowerCase());
  if (found) return found;
  const known = [...catalog.keys()].filter((id) => id === id.toLowerCase());
  throw new FreshetError('not_found', `unknown stream, table or view "${name}"`, {
    hint: suggest(name, known),
    cause: { position },
  });
}

/** A SELECT of no rows that has these columns. */
export function noRows(columns: Column[]): string {
  return `SELECT ${columns.map(({ name, type }) => `NULL::${type} AS ${identifier(name)}`).join(', ')} LIMIT 0`;
}

/** A relation's stored fields, with no rows. */
export function emptyRows(shape: Shape): string {
  return noRows(fieldsOfShape(shape).map((name) => ({ name, type: shape.types[name] as string })));
}

export function emptyVisibleRows(shape: Shape): string {
  return visibleRows(shape, emptyRows(shape));
}

/** The columns that identify a row for users, or nothing if it takes a hidden id. */
export function visibleKey({ columns, key, naturalKey, window }: Shape): string[] | undefined {
  const nameOf = (field: string | undefined): string | undefined => columns.find((c) => c.field === field)?.name;
  const { start, end } = window?.fields ?? {};
  // A window is known by its start, and one that is no session by its end as well.
  const implied = (field: string): boolean =>
    (field === end && key.includes(start ?? '') && !!nameOf(start) && !!window?.keys.every((k) => key.includes(k))) ||
    (field === start && key.includes(end ?? '') && !!nameOf(end) && window?.spec.kind === 'fixed');
  const names = key.filter((field) => nameOf(field) || !implied(field)).map(nameOf);
  return naturalKey && !names.includes(undefined) ? (names as string[]) : undefined;
}

/** SQL for a row's hidden id, which comes out the same after a rebuild. */
export function rowId({ key, sequence }: Shape): string {
  if (key.length === 1 && key[0] === sequence) return `${identifier(sequence as string)}::VARCHAR`;
  return `md5(json_array(${key.map(identifier).join(', ')})::VARCHAR)`;
}
