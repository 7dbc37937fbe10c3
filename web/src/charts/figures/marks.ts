// How series are drawn.
import type { Key } from '../canvas/figure.ts';
import type { Pen } from '../canvas/pen.ts';
import type { Scale } from '../canvas/plane.ts';
import type { Point, Series } from '../data/series.ts';

export type Trace = Series & Key;

export const topOf = ({ base, y }: Point): number => base + (y ?? 0);

/** The stretches between gaps. */
function runsOf(points: Point[]): Point[][] {
  const runs: Point[][] = [[]];
  for (const point of points) {
    if (point.y === null) runs.push([]);
    else runs.at(-1)?.push(point);
  }
  return runs.filter((run) => run.length > 0);
}

export function paintArea(pen: Pen, { points, color }: Trace, x: Scale, y: Scale, opacity: number): void {
  const { context } = pen;
  pen.ink(color, opacity);
  context.beginPath();
  for (const run of runsOf(points)) {
    for (const [index, point] of run.entries()) context[index ? 'lineTo' : 'moveTo'](x.at(point.x), y.at(topOf(point)));
    for (const point of run.toReversed()) context.lineTo(x.at(point.x), y.at(point.base));
    context.closePath();
  }
  context.fill();
}

/** `weight` is the line's width in ems. */
export function paintLine(pen: Pen, trace: Trace, x: Scale, y: Scale, opacity: number, weight: number): void {
  const { context, em } = pen;
  const runs = runsOf(trace.points);
  const spacing = (x.at(trace.points.at(-1)?.x ?? 0) - x.at(trace.points[0]?.x ?? 0) || Infinity) / trace.points.length;
  pen.ink(trace.color, opacity);
  // A hairline shows more of a dense series, and takes a fraction of the time to draw.
  context.lineWidth = spacing < 1.5 ? 1 / devicePixelRatio : em * weight;
  context.beginPath();
  for (const run of runs) {
    for (const [index, point] of run.entries()) context[index ? 'lineTo' : 'moveTo'](x.at(point.x), y.at(topOf(point)));
  }
  context.stroke();
  for (const run of runs) {
    // A value between two gaps has no line to stand on.
    const alone = run.length === 1 || x.at(run.at(-1)?.x ?? 0) - x.at(run[0]?.x ?? 0) < 1;
    if (!alone && spacing < em * 3) continue;
    for (const point of run) pen.circle(x.at(point.x), y.at(topOf(point)), em * 0.2);
  }
}

/** Where bars stand about their place, in pixels. */
export interface Lanes {
  offset(lane: number): number;
  width: number;
}

/** Shares the `room` of one place among bars that stand side by side. Where it is too narrow, they overlap. */
export function lanesOf(room: number, count: number, em: number): Lanes {
  const taken = room < 3 ? Math.max(room, 1) : Math.min(room * 0.76, room - 1, em * 5 * count);
  if (taken / count < 1) return { width: taken, offset: () => -taken / 2 };
  const pitch = taken / count;
  const gap = count > 1 && pitch > 5 ? 1 : 0;
  return { width: pitch - gap, offset: (lane) => lane * pitch - taken / 2 + gap / 2 };
}

export function paintBar(pen: Pen, point: Point, left: number, width: number, y: Scale): void {
  if (!point.y) return;
  const [from, to] = [y.at(point.base), y.at(topOf(point))];
  const height = Math.abs(to - from);
  // A thin seam tells the parts of a stack apart.
  const seam = point.base > 0 && height > 3 && width > 5 ? 1 : 0;
  pen.rectangle(left, Math.min(from - (point.y > 0 ? 1 : 0), to), width, height - seam);
}

/** Marks the point that a tooltip tells of. */
export function paintDot(pen: Pen, x: number, y: number, color: string, radius = pen.em * 0.3): void {
  pen.ink('--surface');
  pen.circle(x, y, radius + 1.5);
  pen.ink(color);
  pen.circle(x, y, radius);
}
