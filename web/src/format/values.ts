import { isQuantity } from '../../../src/dashboards/fields.ts';
import type { Unit } from '../../../src/dashboards/model.ts';
import type { Column } from '../../../src/sql/database.ts';
import type { Row } from '../live/connection.ts';
import { formatNumber } from './numbers.ts';
import { Zone } from './zone.ts';

/** A `Field`, or a column that has no more than its type. A `dateless` time is shown as the time of day. */
export type Shown = Column & { unit?: Unit; dateless?: boolean };

/** A number that says how much, unlike an id or a code. */
export function isAmount(field: Shown): boolean {
  return field.unit !== undefined || isQuantity(field);
}

/** Writes values for people to read, in a project's time zone. */
export class Formatter {
  readonly project: Zone;
  readonly #utc = new Zone('UTC');

  constructor(timeZone: string) {
    this.project = new Zone(timeZone);
  }

  /** A date or a time without a zone arrives as if it were UTC, and must not be shifted. */
  zone({ type }: Column): Zone {
    return type === 'TIMESTAMP WITH TIME ZONE' ? this.project : this.#utc;
  }

  value(value: unknown, column: Shown): string {
    if (value == null) return '–';
    if (typeof value === 'number' && isAmount(column)) return formatNumber(value, column.unit);
    const at = column.type.startsWith('TIMESTAMP') ? Date.parse(String(value)) : Number.NaN;
    if (Number.isNaN(at)) return exactText(value);
    const stamp = this.zone(column).stamp(at);
    return column.dateless ? stamp.slice(-8) : stamp;
  }

  /** The name of a bar or a series. */
  label(row: Row, columns: Column[]): string {
    return columns.map(({ name }) => (row[name] == null ? '(none)' : exactText(row[name]) || '(empty)')).join(' · ');
  }
}

export function exactText(value: unknown): string {
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}
