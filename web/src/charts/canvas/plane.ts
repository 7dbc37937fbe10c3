// Lays out the axes of a chart, and draws them.
import type { Tick } from '../../format/zone.ts';
import { extent } from '../data/numbers.ts';
import type { Axis, Ruler } from './axis.ts';
import type { Box, Pen } from './pen.ts';

export interface Axes {
  x: Axis;
  y: Axis;
  /** For series of a second unit. */
  right?: Axis;
}

/** From values to pixels, and back. */
export class Scale {
  /** Pixels for each unit; negative if the values grow upwards. */
  readonly factor: number;
  readonly #origin: number;
  readonly #min: number;

  constructor({ min, max }: Ruler, from: number, to: number) {
    this.factor = (to - from) / (max - min || 1);
    this.#origin = from;
    this.#min = min;
  }

  at(value: number): number {
    return this.#origin + (value - this.#min) * this.factor;
  }

  value(pixel: number): number {
    return this.#min + (pixel - this.#origin) / this.factor;
  }
}

/** The room within the axes. */
export interface Plane extends Box {
  em: number;
  x: Scale;
  y: Scale;
  right: Scale;
  paintAxes(): void;
}

/** The labels under a chart: how tall they are, and how to draw them. */
interface Footer {
  height: number;
  paint(x: Scale, top: number): void;
}

const lineHeight = 1.25;
const leastSlant = 0.6;

export function layOut(pen: Pen, axes: Axes, width: number, height: number): Plane {
  const { em } = pen;
  const gap = em * 0.6;
  const named = axes.y.kind !== 'values';
  const top = (axes.y.title || axes.right?.title ? em * 1.6 : 0) + (named ? 1 : em * 0.7);
  const titleHeight = axes.x.title ? em * 1.4 : 0;
  const rows = Math.min(7, (height - top - titleHeight - em * 2) / (em * 2.4));
  const [yRuler, rightRuler] = [axes.y.ruler(rows), axes.right?.ruler(rows)];
  const sideWidth = ({ ticks }: Ruler): number => Math.min(widest(pen, ticks), width * 0.3);
  // Rounded up, so that the chart stays put when a label gains a little width.
  const left = Math.ceil(sideWidth(yRuler) / (em / 2)) * (em / 2) + gap;
  const inner = Math.max(1, width - left - (rightRuler ? sideWidth(rightRuler) + gap : em * 0.4));
  const xRuler = axes.x.ruler(Math.min(inner / (em * 5), 3 + inner / (em * 9)));
  const footer =
    axes.x.kind === 'names' ? nameLabels(pen, xRuler.ticks, inner, height) : sparseLabels(pen, xRuler.ticks, width);
  const bottom = Math.max(top + 1, height - titleHeight - footer.height - gap);
  const x = new Scale(xRuler, left, left + inner);
  const y = named ? new Scale(yRuler, top, bottom) : new Scale(yRuler, bottom, top);
  const right = rightRuler ? new Scale(rightRuler, bottom, top) : y;

  const paintAxes = (): void => {
    for (const { at } of named ? [] : yRuler.ticks) {
      pen.ink(at === 0 ? '--outline' : '--grid');
      pen.rectangle(left, y.at(at), inner, 1);
    }
    pen.ink('--outline');
    for (const { at } of axes.x.kind === 'times' || axes.x.kind === 'values' ? xRuler.ticks : []) {
      pen.rectangle(x.at(at) - 0.5, bottom, 1, em * 0.35);
    }
    pen.ink('--muted');
    const every = named ? Math.ceil((em * 1.05) / y.factor) : 1;
    for (const { at, label } of yRuler.ticks.filter((_, index) => index % every === 0)) {
      pen.text(pen.shorten(label, left - gap), left - gap, y.at(at), 'right');
    }
    for (const { at, label } of rightRuler?.ticks ?? []) pen.text(label, left + inner + gap, right.at(at), 'left');
    footer.paint(x, bottom + gap + (em * lineHeight) / 2);
    const room = axes.right ? width / 2 - em : width;
    pen.text(pen.shorten(axes.y.title ?? '', room), 0, em * 0.7, 'left');
    pen.text(pen.shorten(axes.right?.title ?? '', room), width, em * 0.7, 'right');
    pen.text(pen.shorten(axes.x.title ?? '', inner), left + inner / 2, height - em * 0.6, 'center');
  };
  return { em, left, top, width: inner, height: bottom - top, x, y, right, paintAxes };
}

function widest(pen: Pen, ticks: Tick[]): number {
  const every = Math.ceil(ticks.length / 200);
  return extent(ticks.filter((_, index) => index % every === 0).map(({ label }) => pen.measure(label)))[1];
}

/** As many as fit side by side, evenly spaced. */
function sparseLabels(pen: Pen, ticks: Tick[], width: number): Footer {
  const paint = (x: Scale, top: number): void => {
    const spacing =
      ticks.length > 1 ? (x.at(ticks.at(-1)?.at ?? 0) - x.at(ticks[0]?.at ?? 0)) / (ticks.length - 1) : width;
    const every = Math.max(1, Math.ceil((widest(pen, ticks) + pen.em * 0.7) / spacing));
    let free = -Infinity;
    for (const { at, label } of ticks.filter((_, index) => index % every === 0)) {
      const half = pen.measure(label) / 2;
      const middle = Math.min(Math.max(x.at(at), half), width - half);
      if (middle - half < free) continue;
      pen.text(label, middle, top, 'center');
      free = middle + half + pen.em * 0.4;
    }
  };
  return { height: pen.em * lineHeight, paint };
}

/** On one line or two if they fit, and else at a slant. */
function nameLabels(pen: Pen, ticks: Tick[], width: number, height: number): Footer {
  const { em, context } = pen;
  const room = width / ticks.length - em * 0.25;
  const wrapped = ticks.map(({ label }) => wrap(pen, label, room));
  if (room > em * 7 || wrapped.flat().every((line) => pen.measure(line) <= room)) {
    const paint = (x: Scale, top: number): void => {
      for (const [at, lines] of wrapped.entries()) {
        for (const [row, line] of lines.entries()) {
          pen.text(pen.shorten(line, room), x.at(at), top + row * em * lineHeight, 'center');
        }
      }
    };
    return { height: (wrapped.some((lines) => lines.length > 1) ? 2 : 1) * em * lineHeight, paint };
  }
  const needed = (em * 1.05 * ticks.length) / width;
  const slant = Math.max(leastSlant, Math.asin(Math.min(1, needed)));
  const longest = Math.min(widest(pen, ticks), (height * 0.28) / Math.sin(slant));
  const fitted = widest(pen, ticks) > longest ? withoutSharedStart(ticks) : ticks;
  const every = Math.ceil(needed * 0.85);
  const paint = (x: Scale, top: number): void => {
    // From the last, which may stand for all the others.
    for (const { at, label } of fitted.toReversed().filter((_, index) => index % every === 0)) {
      context.save();
      context.translate(x.at(at) + em * 0.3 * Math.cos(slant), top - em * 0.6 * Math.sin(slant));
      context.rotate(-slant);
      pen.text(pen.shorten(label, Math.min(longest, x.at(at) / Math.cos(slant))), 0, 0, 'right');
      context.restore();
    }
  };
  return { height: longest * Math.sin(slant) + em, paint };
}

/** Leaves out the words that all labels begin with, as paths do. The last label may be that of the others. */
function withoutSharedStart(ticks: Tick[]): Tick[] {
  const labels = ticks.slice(0, Math.max(2, ticks.length - 1)).map(({ label }) => label);
  let start = labels[0] ?? '';
  while (start && !labels.every((label) => label.length > start.length && label.startsWith(start))) {
    start = start.slice(0, -1).replace(/[\p{L}\p{N}]+$/u, '');
  }
  if (start.length < 4) return ticks;
  return ticks.map(({ at, label }) => ({
    at,
    label: label.startsWith(start) ? `…${label.slice(start.length)}` : label,
  }));
}

/** Breaks a text that is too wide at the space nearest its middle. */
function wrap(pen: Pen, text: string, width: number): string[] {
  if (pen.measure(text) <= width) return [text];
  const middle = text.length / 2;
  const [before, after] = [text.lastIndexOf(' ', middle), text.indexOf(' ', middle)];
  const space = before < 0 || (after >= 0 && after - middle < middle - before) ? after : before;
  return space < 0 ? [text] : [text.slice(0, space), text.slice(space + 1)];
}
