// Finds the mark under a pointer by a pass over the records. Asking the graphics card would stall the page.
import type { MarkSet } from './marks.ts';
import { type Bounds, shortWay, WORLD, xOf, yOf } from './plane.ts';
import { SIZE, WORDS } from './record.ts';
import { along, BOW, LOOP } from './route.ts';
import { type Radii, radiusOf } from './scales.ts';

export interface Probe {
  /** On the plane. */
  x: number;
  y: number;
  /** Pixels in one step of the plane. */
  unit: number;
  /** By how many pixels it may miss a mark. */
  reach: number;
}

/** The slot of the mark at the probe, or else of the nearest within its reach. */
export function markAt(marks: MarkSet, radii: Radii, { x, y, unit, reach }: Probe): number | undefined {
  const { ints, floats, kind, count } = marks;
  const greatest = marks.sizes?.[1];
  const margin = reach + radii.most + 2 * LOOP;
  let found: number | undefined;
  let best = reach;
  for (let slot = 0; slot < count; slot++) {
    const at = slot * WORDS;
    // Nearly all of a crowd of points end here.
    if (kind === 'points' && Math.abs(y - (ints[at + 1] as number)) * unit > margin) continue;
    const dx = shortWay((ints[at + 2] as number) - (ints[at] as number)) * unit;
    const dy = ((ints[at + 3] as number) - (ints[at + 1] as number)) * unit;
    // From the mark's start to the probe, in the copy of the world where its middle is nearest.
    const px = shortWay((x - (ints[at] as number) - dx / 2 / unit) % WORLD) * unit + dx / 2;
    const py = (y - (ints[at + 1] as number)) * unit;
    const outside = Math.max(Math.abs(px - dx / 2) - Math.abs(dx / 2), Math.abs(py - dy / 2) - Math.abs(dy / 2));
    if (outside > margin + BOW * (Math.abs(dx) + Math.abs(dy))) continue;

    let miss = outside;
    if (kind !== 'cells') {
      const radius = radiusOf(kind, greatest ? (floats[at + SIZE] as number) / greatest : 1, radii);
      const away = kind === 'points' ? Math.hypot(px, py) : distanceToRoute(dx, dy, px, py);
      // Of those that it is inside, the smallest point is on top. Among equals, the nearest is meant.
      miss = away > radius ? away - radius : -1 / (1 + radius + away / 100);
    }
    if (miss <= best) [found, best] = [slot, miss];
  }
  return found;
}

/** Whether the box around some mark reaches into the bounds. */
export function anyWithin({ ints, count }: MarkSet, [west, south, east, north]: Bounds): boolean {
  const [left, right, top, bottom] = [xOf(west), xOf(east), yOf(north), yOf(south)];
  for (let at = 0; at < count * WORDS; at += WORDS) {
    const [y, farY] = [ints[at + 1] as number, ints[at + 3] as number];
    if (Math.max(y, farY) < top || Math.min(y, farY) > bottom) continue;
    const width = shortWay((ints[at + 2] as number) - (ints[at] as number));
    const apart = shortWay(((ints[at] as number) + width / 2 - (left + right) / 2) % WORLD);
    if (2 * Math.abs(apart) <= Math.abs(width) + right - left) return true;
  }
  return false;
}

function distanceToRoute(dx: number, dy: number, px: number, py: number): number {
  const pieces = 20;
  let least = Number.POSITIVE_INFINITY;
  let [fromX, fromY] = [0, 0];
  for (let piece = 1; piece <= pieces; piece++) {
    const [toX, toY] = along(dx, dy, piece / pieces);
    const [wayX, wayY] = [toX - fromX, toY - fromY];
    const share = Math.max(0, Math.min(1, ((px - fromX) * wayX + (py - fromY) * wayY) / (wayX ** 2 + wayY ** 2)));
    least = Math.min(least, Math.hypot(px - fromX - share * wayX, py - fromY - share * wayY));
    [fromX, fromY] = [toX, toY];
  }
  return least;
}
