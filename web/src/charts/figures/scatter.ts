import type { Field, ScatterPanel } from '../../../../src/dashboards/model.ts';
import { isTemporal } from '../../../../src/sql/types.ts';
import { exactText } from '../../format/values.ts';
import type { Row } from '../../live/connection.ts';
import { valueAxis } from '../canvas/axis.ts';
import type { Figure, Spot } from '../canvas/figure.ts';
import type { Plane } from '../canvas/plane.ts';
import { splitRows } from '../data/groups.ts';
import { numberLine } from '../data/number-line.ts';
import { extent, leastBy, numberOf } from '../data/numbers.ts';
import { timeline } from '../data/timeline.ts';
import { mostColors } from '../palette.ts';
import { visible } from '../picking.ts';
import { paintDot } from './marks.ts';
import { colored, faint, type Scene } from './scene.ts';

interface Dot {
  x: number;
  y: number;
  /** From 0 to 1. */
  size: number;
  name: string;
  color: string;
  row: Row;
}

/** Beyond this many, dots are small squares, which look the same and are drawn much faster. */
const mostRound = 2000;

export function scatterFigure(panel: ScatterPanel, rows: Row[], scene: Scene): Figure {
  const { x, y, by, size } = panel;
  const { format, shown, isChosen } = scene;
  const along = isTemporal(x.type)
    ? timeline(x, rows, scene, { wide: true, events: true })
    : numberLine(x, rows, scene, false);
  const placed = rows.filter((row) => along.place(row) !== undefined && numberOf(row[y.name]) !== null);
  const split = by && splitRows(placed, by, format, { most: mostColors, fold: true, shown });
  const groups = colored(split?.groups ?? [{ name: y.label, rows: placed, rest: false }], by, scene);
  const sizeOf = (row: Row): number => (size ? Math.max(0, numberOf(row[size.name]) ?? 0) : 0);
  const largest = extent(placed.map(sizeOf))[1] || 1;
  const dots = visible(groups, scene.picked)
    .toReversed()
    .flatMap(({ name, color, rows: own }) =>
      own.map((row): Dot => {
        return { x: along.place(row) as number, y: Number(row[y.name]), size: sizeOf(row) / largest, name, color, row };
      }),
    );
  // Small dots go over large ones.
  if (size) dots.sort((a, b) => b.size - a.size);

  const crowded = dots.length > mostRound;
  const smallest = crowded ? 0.12 : dots.length > 300 ? 0.2 : 0.3;
  const spotOf = (dot: Dot, plane: Plane): Spot => ({ x: plane.x.at(dot.x), y: plane.y.at(dot.y) });
  const radiusOf = (dot: Dot, { em }: Plane): number => em * Math.max(smallest, Math.sqrt(dot.size) * smallest * 4);
  const fields = [by, x, y, size].filter((field) => field !== undefined);
  const text = (row: Row, field: Field): string =>
    field === by ? format.label(row, [by]) : format.value(row[field.name], field);

  return {
    x: along.axis,
    y: valueAxis(extent(dots.map((dot) => dot.y)), [y], { padded: true, title: y.label }),
    instant: along.instant,
    description: `Scatter plot of ${y.label} against ${x.label}, with ${dots.length} points.`,
    legend: {
      keys: by ? groups.map(({ name, color }) => ({ name, color })) : [],
      notes: size ? [`Size: ${size.label}`] : [],
    },
    paint(pen, plane, stressed) {
      const stressing = dots.some(({ name }) => name === stressed);
      let inked = '';
      for (const dot of dots) {
        const passedOver = (stressing && dot.name !== stressed) || (isChosen && !isChosen(dot.row));
        if (dot.color !== inked) pen.ink(dot.color);
        inked = dot.color;
        pen.context.globalAlpha = passedOver ? faint / 2 : 0.68;
        const [spot, radius] = [spotOf(dot, plane), radiusOf(dot, plane)];
        if (crowded && radius < 2) pen.rectangle(spot.x - radius, spot.y - radius, radius * 2, radius * 2);
        else pen.circle(spot.x, spot.y, radius);
      }
    },
    probe(spot, plane) {
      const away = (dot: Dot): number => Math.hypot(plane.x.at(dot.x) - spot.x, plane.y.at(dot.y) - spot.y);
      const dot = leastBy(dots, away);
      if (!dot || away(dot) > radiusOf(dot, plane) + plane.em * 1.5) return undefined;
      const at = spotOf(dot, plane);
      return {
        title: by ? text(dot.row, by) : '',
        lines: fields
          .filter((field) => field !== by)
          .map((field) => ({ name: field.label, value: text(dot.row, field) })),
        row: dot.row,
        paint: (pen) => paintDot(pen, at.x, at.y, dot.color, radiusOf(dot, plane) + 1.5),
      };
    },
    stops: (plane) => dots.map((dot) => spotOf(dot, plane)).sort((a, b) => a.x - b.x),
    sheet: () => ({
      headings: fields.map(({ label }) => label),
      length: dots.length,
      row(index) {
        const { row } = dots[index] as Dot;
        return fields.map((field) => ({ text: text(row, field), exact: exactText(row[field.name] ?? null) }));
      },
    }),
  };
}
