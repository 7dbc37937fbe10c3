import type { Field, HeatmapPanel } from '../../../../src/dashboards/model.ts';
import { isTemporal } from '../../../../src/sql/types.ts';
import type { Row } from '../../live/connection.ts';
import type { Figure } from '../canvas/figure.ts';
import type { Box, Pen } from '../canvas/pen.ts';
import type { Plane } from '../canvas/plane.ts';
import { categories, isSorted } from '../data/categories.ts';
import type { Dimension } from '../data/dimension.ts';
import { extent, leastBy, sequence } from '../data/numbers.ts';
import { merge, mergeNote, sharedPlaces } from '../data/series.ts';
import { timeline } from '../data/timeline.ts';
import { amountEntry, amountText, faint, placeEntry, type Scene } from './scene.ts';

interface Tile {
  x: number;
  y: number;
  value: number | null;
  row?: Row;
}

const most = { columns: 60, rows: 40 };
const scaleStops = 7;
const shades = 48;

export function heatmapFigure(panel: HeatmapPanel, rows: Row[], scene: Scene): Figure {
  const { x, y, value, order } = panel;
  const arrange = (field: Field, limit: number): Dimension =>
    categories(field, rows, scene, {
      order: isSorted(order, scene) ? 'rows' : 'name',
      given: order[0]?.replace(/^-/, '') === field.name,
      measures: [value],
      most: limit,
    });
  const across = isTemporal(x.type) ? timeline(x, rows, scene, { wide: true }) : arrange(x, most.columns);
  const down = arrange(y, most.rows);
  const placed = rows.filter((row) => across.place(row) !== undefined && down.place(row) !== undefined);
  const columns = sharedPlaces(placed, across);
  const lines = (down.between?.(undefined, undefined) ?? []).map((): Row[] => []);
  for (const row of placed) lines[down.place(row) as number]?.push(row);

  const cells = lines.map((line) => merge(line, value, across.place));
  const tileAt = (place: number, line: number): Tile => {
    const cell = cells[line]?.get(place);
    const row = place === across.rest || line === down.rest ? undefined : cell?.row;
    return { x: place, y: line, value: cell?.value ?? (value.additive ? 0 : null), row };
  };
  const tiles = cells.flatMap((line, index) => [...line.keys()].map((place) => tileAt(place, index)));
  const sparse = tiles.length < columns.length * lines.length;
  const [low, high] = extent([...tiles.map((tile) => tile.value), value.additive && sparse ? 0 : null]);
  const shadeOf = (amount: number): number => Math.round((high > low ? (amount - low) / (high - low) : 0.5) * shades);
  const boxOf = (tile: Tile, plane: Plane): Box => {
    const [width, height] = [across.width * plane.x.factor, plane.y.factor];
    const gap = (size: number): number => (size > 5 ? 1 : 0);
    const [left, top] = [plane.x.at(tile.x) - width / 2, plane.y.at(tile.y - 0.5)];
    return { left, top, width: width - gap(width), height: height - gap(height) };
  };
  const everyTile = (): Tile[] => columns.flatMap((place) => lines.map((_, line) => tileAt(place, line)));
  const merged = mergeNote(value, placed, tiles.length, scene, isTemporal(x.type) || isTemporal(y.type));

  return {
    x: across.axis,
    y: down.axis,
    instant: across.instant,
    description: `Heat map of ${value.label} by ${x.label} and ${y.label}.`,
    legend: {
      keys: [],
      ramp: { label: value.label, low: amountText(low, value), high: amountText(high, value) },
      notes: [across.note, down.note, merged].flatMap((note) => note ?? []),
    },
    paint(pen, plane) {
      const colors = rampOf(pen);
      const room = across.width * plane.x.factor - pen.em / 2;
      const fits = (tile: Tile): boolean => pen.measure(amountText(tile.value, value)) < room;
      const labelled = room > pen.em * 3.5 && plane.y.factor > pen.em * 1.6 && tiles.every(fits);
      for (const tile of value.additive && columns.length * lines.length < 20_000 ? everyTile() : tiles) {
        if (tile.value === null) continue;
        const { left, top, width, height } = boxOf(tile, plane);
        const { color, dark } = colors[shadeOf(tile.value)] as Shade;
        pen.ink(color, !scene.isChosen || (tile.row && scene.isChosen(tile.row)) ? 1 : faint);
        pen.rectangle(left, top, width, height);
        if (!labelled) continue;
        pen.ink(dark ? '#fff' : '#000', 0.85);
        pen.text(amountText(tile.value, value), left + width / 2, top + height / 2, 'center');
      }
    },
    probe(spot, plane) {
      const place = leastBy(columns, (other) => Math.abs(plane.x.at(other) - spot.x));
      const line = Math.round(plane.y.value(spot.y));
      if (place === undefined || !lines[line]) return undefined;
      const tile = tileAt(place, line);
      return {
        title: `${down.name(line)} · ${across.name(place)}`,
        remark: place === across.open ? 'so far' : undefined,
        lines: [{ name: value.label, value: amountText(tile.value, value) }],
        row: tile.row,
        paint(pen) {
          const { left, top, width, height } = boxOf(tile, plane);
          pen.ink('--text');
          pen.context.lineWidth = 1.5;
          pen.context.strokeRect(left, top, width, height);
        },
      };
    },
    stops: (plane) => everyTile().map((tile) => ({ x: plane.x.at(tile.x), y: plane.y.at(tile.y) })),
    sheet: () => ({
      headings: [x.label, ...lines.map((_, line) => down.name(line))],
      length: columns.length,
      row(index) {
        const place = columns.at(across.instant ? -1 - index : index) as number;
        return [placeEntry(place, across), ...lines.map((_, line) => amountEntry(tileAt(place, line).value, value))];
      },
    }),
  };
}

interface Shade {
  color: string;
  dark: boolean;
}

/** The theme's scale, with the shades between its colours. */
function rampOf(pen: Pen): Shade[] {
  const stops = sequence(0, scaleStops - 1).map((stop) => channelsOf(pen, `--scale-${stop}`));
  return sequence(0, shades).map((shade) => {
    const at = (shade / shades) * (scaleStops - 1);
    const [from = [], to = from] = [stops[Math.floor(at)], stops[Math.ceil(at)]];
    const [red = 0, green = 0, blue = 0] = from.map((start, index) => start + ((to[index] ?? 0) - start) * (at % 1));
    return { color: `rgb(${red | 0} ${green | 0} ${blue | 0})`, dark: 0.3 * red + 0.59 * green + 0.11 * blue < 135 };
  });
}

function channelsOf(pen: Pen, color: string): number[] {
  pen.ink(color);
  // A canvas gives any opaque colour back as #rrggbb.
  return [1, 3, 5].map((start) => Number.parseInt(String(pen.context.fillStyle).slice(start, start + 2), 16));
}
