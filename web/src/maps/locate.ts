import type { Marks, Place } from '../../../src/dashboards/model.ts';
import type { Row } from '../live/connection.ts';
import { cellBounds } from './geohash.ts';
import { type Position, positionOf, xOf, yOf } from './plane.ts';

/** The first four words of a row's record, unless it has no place on the globe. */
export function locate(marks: Marks, row: Row): [number, number, number, number] | undefined {
  if (marks.kind === 'cells') {
    const cell = cellBounds(row[marks.cell.name]);
    return cell && [xOf(cell[0]), yOf(cell[3]), xOf(cell[2]), yOf(cell[1])];
  }
  const from = positionAt(marks.kind === 'points' ? marks : marks.ends[0], row);
  if (!from) return undefined;
  const [x, y] = [xOf(from.lon), yOf(from.lat)];
  if (marks.kind === 'points') return [x, y, x, y];
  const to = positionAt(marks.ends[1], row);
  return to && [x, y, xOf(to.lon), yOf(to.lat)];
}

function positionAt(place: Place, row: Row): Position | undefined {
  if (!('cell' in place)) return positionOf(row[place.lat.name], row[place.lon.name]);
  const cell = cellBounds(row[place.cell.name]);
  return cell && { lon: (cell[0] + cell[2]) / 2, lat: (cell[1] + cell[3]) / 2 };
}
