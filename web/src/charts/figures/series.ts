// Lines, areas and upright bars.
import type { Field, SeriesPanel } from '../../../../src/dashboards/model.ts';
import { isNumeric, isTemporal } from '../../../../src/sql/types.ts';
import type { Row } from '../../live/connection.ts';
import { type Axis, valueAxis } from '../canvas/axis.ts';
import type { Figure, Probe, Sheet, Spot } from '../canvas/figure.ts';
import type { Pen } from '../canvas/pen.ts';
import type { Plane, Scale } from '../canvas/plane.ts';
import { categories, isSorted } from '../data/categories.ts';
import type { Dimension } from '../data/dimension.ts';
import { numberLine } from '../data/number-line.ts';
import { distinct, extent, leastBy, nearest } from '../data/numbers.ts';
import { type Point, plot, stack } from '../data/series.ts';
import { timeline } from '../data/timeline.ts';
import { visible } from '../picking.ts';
import { type Lanes, lanesOf, paintArea, paintBar, paintDot, paintLine, type Trace, topOf } from './marks.ts';
import { amountEntry, amountText, axisTitle, colored, faint, placeEntry, type Scene } from './scene.ts';

const mostBars = 30;
/** Series that report at their own times share a tooltip if they are this many pixels apart, or fewer. */
const nearPixels = 12;

function dimensionOf({ type, x, y, order }: SeriesPanel, rows: Row[], scene: Scene): Dimension {
  if (isTemporal(x.type)) return timeline(x, rows, scene, { wide: type === 'bars' });
  if (isNumeric(x.type) && type !== 'bars') return numberLine(x, rows, scene, true);
  const natural = type === 'bars' ? 'size' : 'name';
  const most = type === 'bars' ? mostBars : Infinity;
  const sorted = isSorted(order, scene);
  return categories(x, rows, scene, { order: sorted ? 'rows' : natural, given: order.length > 0, measures: y, most });
}

const unitOf = ({ field }: Trace): string => JSON.stringify(field.unit ?? null);

export class SeriesFigure implements Figure {
  readonly x: Axis;
  readonly y: Axis;
  readonly right: Axis | undefined;
  readonly legend: Figure['legend'];
  readonly instant: Figure['instant'];
  readonly #panel: SeriesPanel;
  readonly #scene: Scene;
  readonly #along: Dimension;
  readonly #traces: Trace[];
  readonly #onRight: Trace[];
  readonly #aligned: boolean;

  constructor(panel: SeriesPanel, rows: Row[], scene: Scene) {
    this.#panel = panel;
    this.#scene = scene;
    const along = dimensionOf(panel, rows, scene);
    const { series, aligned, notes } = plot(panel, rows, along, scene, scene.shown);
    const all = colored(series, panel.by, scene);
    const traces = visible(all, scene.picked);
    if (panel.stacked) stack(traces);
    const units = [...new Set(traces.map(unitOf))];
    this.#onRight = units.length === 2 && !panel.stacked ? traces.filter((trace) => unitOf(trace) === units[1]) : [];
    [this.#along, this.#traces, this.#aligned] = [along, traces, aligned];
    this.x = along.axis;
    this.y = this.#axisOf(traces.filter((trace) => !this.#onRight.includes(trace)));
    this.right = this.#onRight.length > 0 ? this.#axisOf(this.#onRight) : undefined;
    this.instant = along.instant;
    const keys = panel.by || all.length > 1 ? all.map(({ name, color }) => ({ name, color })) : [];
    this.legend = { keys, notes: along.note ? [along.note, ...notes] : notes };
  }

  get description(): string {
    const { type, x, y, by } = this.#panel;
    const what = `${y.map(({ label }) => label).join(', ')} by ${x.label}${by ? ` and ${by.label}` : ''}`;
    const latest = this.#traces.map(({ name, field, points }) => {
      return `${name} ${amountText(points.findLast((point) => point.y !== null)?.y, field)}`;
    });
    const kind = { line: 'Line', area: 'Area', bars: 'Bar' }[type];
    return `${kind} chart of ${what}.${this.instant ? ` Latest: ${latest.join(', ')}.` : ''}`;
  }

  paint(pen: Pen, plane: Plane, stressed?: string): void {
    const { isChosen } = this.#scene;
    const strength = ({ name, points }: Trace): number => {
      if (this.#traces.some((trace) => trace.name === stressed)) return name === stressed ? 1 : faint;
      return !isChosen || points.some(({ row }) => row && isChosen(row)) ? 1 : faint;
    };
    if (this.#panel.type === 'bars') this.#paintBars(pen, plane, strength);
    else this.#paintLines(pen, plane, strength);
  }

  #paintLines(pen: Pen, plane: Plane, strength: (trace: Trace) => number): void {
    const { type, stacked } = this.#panel;
    const wash = stacked ? Number(pen.css('--area-opacity')) : 0.16;
    for (const trace of type === 'area' ? this.#traces : []) {
      paintArea(pen, trace, plane.x, this.#scale(trace, plane), strength(trace) * wash);
    }
    // Where a series is zero, its line must not hide the one that it stands on.
    for (const trace of this.#traces.toReversed()) {
      paintLine(pen, trace, plane.x, this.#scale(trace, plane), strength(trace), type === 'area' ? 0.115 : 0.15);
    }
    const { open, width } = this.#along;
    if (open === undefined || !this.#panel.y.some(({ additive }) => additive)) return;
    // A count that is still growing is no drop.
    pen.ink('--surface', 0.55);
    pen.rectangle(plane.x.at(open - width), 0, width * plane.x.factor + pen.em, plane.top + plane.height);
  }

  probe(spot: Spot, plane: Plane): Probe | undefined {
    const { type, stacked } = this.#panel;
    const along = this.#along;
    const target = plane.x.value(spot.x);
    const nearby = this.#traces.flatMap((trace) => {
      const point = nearest(trace.points, target);
      return point && (along.between || point.y !== null) ? { trace, point } : [];
    });
    const place = leastBy(nearby, ({ point }) => Math.abs(point.x - target))?.point.x;
    if (place === undefined) return undefined;
    const reach = this.#aligned ? 0 : along.between ? 1.5 : nearPixels;
    const hits = nearby.filter(({ point }) => Math.abs(point.x - place) * plane.x.factor <= reach);
    const valued = hits.filter(({ point }) => point.y !== null);
    const pointed = leastBy(valued, ({ trace, point }) => this.#distance(spot, trace, point, plane));
    const bySize = hits.toSorted((a, b) => (b.point.y ?? -Infinity) - (a.point.y ?? -Infinity));
    const ordered = stacked ? hits.toReversed() : this.#panel.by && type !== 'bars' ? bySize : hits;
    const lines: Probe['lines'] = ordered.map((hit) => {
      const { name, color, field } = hit.trace;
      return { name, color, value: amountText(hit.point.y, field), pointed: hits.length > 1 && hit === pointed };
    });
    if (stacked && valued.length > 1 && valued.every(({ trace }) => trace.field.additive)) {
      const total = valued.reduce((sum, { point }) => sum + (point.y ?? 0), 0);
      // Distinct counts may overlap, so their sum need not be a count of anything.
      const name = valued.some(({ trace }) => trace.field.distinct) ? 'Sum' : 'Total';
      lines.push({ name, value: amountText(total, this.#panel.y[0] as Field) });
    }
    const paint = (pen: Pen): void => {
      const width = type === 'bars' ? Math.max(1, along.width * plane.x.factor) : 1;
      pen.ink('--muted', width > 3 ? 0.09 : 0.5);
      pen.rectangle(plane.x.at(place) - width / 2, plane.top, width, plane.height);
      for (const { trace, point } of type === 'bars' ? [] : valued) {
        paintDot(pen, plane.x.at(point.x), this.#scale(trace, plane).at(topOf(point)), trace.color);
      }
    };
    const remark = place === along.open ? 'so far' : undefined;
    return { title: along.name(place), remark, lines, row: pointed?.point.row, paint };
  }

  stops(plane: Plane): Spot[] {
    const bars = this.#panel.type === 'bars';
    const lanes = this.#lanes(plane);
    const stops = this.#traces.flatMap((trace, lane) =>
      trace.points
        .filter((point) => point.y !== null)
        .map((point) => ({
          x: plane.x.at(point.x) + (bars && !this.#panel.stacked ? lanes.offset(lane) + lanes.width / 2 : 0),
          y: this.#scale(trace, plane).at(bars || this.#panel.stacked ? (point.base + topOf(point)) / 2 : topOf(point)),
        })),
    );
    return stops.sort((a, b) => a.x - b.x);
  }

  sheet(): Sheet {
    const known = this.#traces.map(({ points }) => points.filter(({ y }) => this.#along.between || y !== null));
    const values = known.map((points) => new Map(points.map(({ x, y }) => [x, y])));
    const places = distinct(values.flatMap((own) => [...own.keys()]));
    if (this.instant) places.reverse();
    return {
      headings: [this.#panel.x.label, ...this.#traces.map(({ name }) => name)],
      length: places.length,
      row: (index) => [
        placeEntry(places[index] as number, this.#along),
        ...this.#traces.map(({ field }, at) => amountEntry(values[at]?.get(places[index] as number), field)),
      ],
    };
  }

  #axisOf(traces: Trace[]): Axis {
    const { type, stacked, y } = this.#panel;
    const fields = traces.length > 0 ? [...new Set(traces.map(({ field }) => field))] : y;
    const ends = traces.flatMap(({ points }) => {
      const tops = points.filter((point) => point.y !== null).map(topOf);
      return tops.length > 0 ? extent(tops) : [];
    });
    const label = fields.map((field) => field.label).join(', ');
    const title = this.#onRight.length > 0 ? label : y.length > 1 ? undefined : axisTitle(this.#panel, label);
    const zero = type !== 'line' || stacked || fields.some(({ additive }) => additive);
    return valueAxis(extent(ends), fields, { zero, title });
  }

  #scale(trace: Trace, plane: Plane): Scale {
    return this.#onRight.includes(trace) ? plane.right : plane.y;
  }

  #lanes(plane: Plane): Lanes {
    return lanesOf(this.#along.width * plane.x.factor, this.#panel.stacked ? 1 : this.#traces.length, plane.em);
  }

  #paintBars(pen: Pen, plane: Plane, strength: (trace: Trace) => number): void {
    const { isChosen } = this.#scene;
    const lanes = this.#lanes(plane);
    for (const [lane, trace] of this.#traces.entries()) {
      const [offset, scale] = [lanes.offset(this.#panel.stacked ? 0 : lane), this.#scale(trace, plane)];
      const opacity = strength(trace);
      pen.ink(trace.color);
      for (const point of trace.points) {
        const passedOver = isChosen && !(point.row && isChosen(point.row));
        const growing = point.x === this.#along.open && trace.field.additive;
        pen.context.globalAlpha = passedOver ? faint : opacity * (growing ? 0.6 : 1);
        paintBar(pen, point, plane.x.at(point.x) + offset, lanes.width, scale);
      }
    }
  }

  /** How many pixels the pointer is from a point's mark. */
  #distance(spot: Spot, trace: Trace, point: Point, plane: Plane): number {
    const { type, stacked } = this.#panel;
    if (type === 'bars' && !stacked) {
      const { offset, width } = this.#lanes(plane);
      return Math.abs(plane.x.at(point.x) + offset(this.#traces.indexOf(trace)) + width / 2 - spot.x);
    }
    const scale = this.#scale(trace, plane);
    const top = scale.at(topOf(point));
    const base = stacked ? scale.at(point.base) : top;
    return Math.max(Math.min(top, base) - spot.y, spot.y - Math.max(top, base)) + (stacked && !point.y ? 1 : 0);
  }
}
