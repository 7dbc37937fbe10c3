import type { RelationInfo } from '../api.ts';
import type { Column } from '../sql/database.ts';
import { isTemporal } from '../sql/types.ts';
import { fieldOf, isQuantity, type Traits } from './fields.ts';
import type { Field } from './model.ts';
import { wordsOf } from './names.ts';

/** What is known of a relation before it has rows. */
export type Outline = Pick<
  RelationInfo,
  'name' | 'kind' | 'columns' | 'key' | 'appendOnly' | 'time' | 'shape' | 'parameters'
>;

/** A stream, table, view or query, with the part that each of its columns can play in a panel. */
export interface Relation extends Outline {
  columns: Field[];
  /** The columns that tell rows apart, but for times. */
  labels: Field[];
  /** The amounts that each row has. */
  measures: Field[];
  /** The start of the stretch of time that each row sums up. */
  period?: Field;
  geohashes: Field[];
}

/** `traits` holds those of each column, in order. */
export function relationOf(outline: Outline, traits: Traits[] = []): Relation {
  const { key } = outline;
  const columns = outline.columns.map((column, index) => fieldOf(column, traits[index]));
  const amounts = columns.filter((column, index) => isQuantity(column) || (column.additive && traits[index]?.additive));
  // Without a key of its own, whatever is not an amount must be what tells the rows apart.
  const groups = columns.filter((column) =>
    key.includes('_id') ? !amounts.includes(column) : key.includes(column.name),
  );
  return {
    ...outline,
    columns,
    labels: groups.filter((column) => !isTemporal(column.type) && !isRank(column)),
    measures: amounts.filter((column) => !groups.includes(column)),
    period: findPeriod(outline, columns, groups),
    geohashes: columns.filter(
      ({ name, type }, index) => type === 'VARCHAR' && (traits[index]?.geohash || wordsOf(name).includes('geohash')),
    ),
  };
}

export function isRank({ name }: Column): boolean {
  return /^(rank|rn)$/i.test(name);
}

function findPeriod({ time, key, appendOnly, shape }: Outline, columns: Field[], groups: Field[]): Field | undefined {
  if (appendOnly || shape === 'sessions') return undefined;
  const times = columns.filter(({ type }) => isTemporal(type));
  const named = (name: string): Field | undefined => times.find((column) => column.name === name);
  const grouped = times.filter((column) => groups.includes(column));
  const start = named('window_start') ?? grouped.find(({ name }) => name === time) ?? grouped[0];
  if (!start || named('window_end') || start.name === 'window_start') return start;
  // With a hidden key, a time beside a name is more likely an event than a period.
  const bucket = start.type === 'DATE' || /^(minute|hour|day|week|month|year)$/.test(wordsOf(start.name).at(-1) ?? '');
  return grouped.length > 1 || (key.includes('_id') && groups.length > 1 && !bucket) ? undefined : start;
}

/** The column by which a row is newer than another. */
export function newestBy({ columns, time, shape }: Relation): Field | undefined {
  const times = columns.filter(({ type }) => isTemporal(type));
  // A session's end tells when it was last active.
  const end = shape === 'sessions' ? times.find(({ name }) => name === 'window_end') : undefined;
  return end ?? times.find(({ name }) => name === time) ?? times[0];
}
