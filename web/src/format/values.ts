import type { Column } from '../../../src/sql/database.ts';
import { isQuantity } from '../layout/columns.ts';
import type { Row } from '../live/connection.ts';
import { unitOf } from './names.ts';
import { formatNumber } from './numbers.ts';
import { Zone } from './zone.ts';

/** Writes values for people to read, in a project's time zone. */
export class Formatter {
  readonly #project: Zone;
  readonly #utc = new Zone('UTC');

  constructor(timeZone: string) {
    this.#project = new Zone(timeZone);
  }

  /** A date or a time without a zone arrives as if it were UTC, and must not be shifted. */
  zone({ type }: Column): Zone {
    return type === 'TIMESTAMP WITH TIME ZONE' ? this.#project : this.#utc;
  }

  value(value: unknown, column: Column): string {
    if (value == null) return '–';
    if (typeof value === 'number' && isQuantity(column)) return formatNumber(value, unitOf(column.name));
    const at = column.type.startsWith('TIMESTAMP') ? Date.parse(String(value)) : Number.NaN;
    return Number.isNaN(at) ? exactText(value) : this.zone(column).stamp(at);
  }

  /** The name of a bar or a series. */
  label(row: Row, columns: Column[]): string {
    return columns.map(({ name }) => (row[name] == null ? '(none)' : exactText(row[name]) || '(empty)')).join(' · ');
  }
}

export function exactText(value: unknown): string {
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}
