import type { Marks, Place } from '../../../src/dashboards/model.ts';
import type { Row } from '../live/connection.ts';
import { cellBounds } from './geohash.ts';
import { type Position, positionOf, xOf, yOf } from './plane.ts';

/** Writes the first four words of a row's record. False if it has no place on the globe. */
export function locate(marks: Marks, row: Row, words: Int32Array): boolean {
  if (marks.kind === 'cells') {
    const cell = cellBounds(row[marks.cell.name]);
    if (cell) words.set([xOf(cell[0]), yOf(cell[3]), xOf(cell[2]), yOf(cell[1])]);
    return cell !== undefined;
  }
  const from = positionAt(marks.kind === 'points' ? marks : marks.ends[0], row);
  const to = marks.kind === 'points' ? from : positionAt(marks.ends[1], row);
  if (!from || !to) return false;
  words[0] = xOf(from.lon);
  words[1] = yOf(from.lat);
  words[2] = to === from ? words[0] : xOf(to.lon);
  words[3] = to === from ? words[1] : yOf(to.lat);
  return true;
}

function positionAt(place: Place, row: Row): Position | undefined {
  if (!('cell' in place)) return positionOf(row[place.lat.name], row[place.lon.name]);
  const cell = cellBounds(row[place.cell.name]);
  return cell && { lon: (cell[0] + cell[2]) / 2, lat: (cell[1] + cell[3]) / 2 };
}
