import { useRef } from 'react';
import type { Field } from '../../../src/dashboards/model.ts';
import { isNumeric, isTemporal } from '../../../src/sql/types.ts';
import type { Shown } from '../format/values.ts';
import type { Row } from '../live/connection.ts';
import { usePage } from '../page.ts';

/** In characters: text beyond the first gives way when there is no room, and beyond the second it earns no more. */
const [firm, widest] = [16, 80];

/** In digits, roughly. */
function widthOf(text: string): number {
  const start = text.slice(0, widest);
  const count = (pattern: RegExp): number => start.match(pattern)?.length ?? 0;
  return Math.ceil(start.length * 1.02 + count(/[A-Zmw%@]/g) * 0.3 + count(/[\u2e80-\uffff]/g) * 0.7);
}

/** A table's column widths, as grid tracks. They only grow, so that passing rows do not shake the columns. */
export function useTracks(fields: (Field & Shown)[], rows: Row[]): string {
  const { format } = usePage();
  const seen = useRef(new Map<string, number>());
  const tracks = fields.map((field) => {
    const lengths = rows.map((row) => widthOf(format.value(row[field.name], field)));
    const key = `${field.name} ${field.dateless}`;
    const length = Math.min(Math.max(seen.current.get(key) ?? 0, widthOf(field.label) + 1, ...lengths), widest);
    seen.current.set(key, length);
    const long = length > firm && !isNumeric(field.type) && !isTemporal(field.type);
    // Long text gets most of the room that is left over.
    return `minmax(calc(${long ? firm : length}ch + 1.125rem), ${long ? length * 4 : length}fr)`;
  });
  return tracks.join(' ');
}
