import type { Row } from '../../live/connection.ts';
import type { Store } from '../../live/store.ts';
import { leastBy } from '../data/numbers.ts';
import type { Figure, Probe, Spot } from './figure.ts';
import { Pen } from './pen.ts';
import { layOut, type Plane } from './plane.ts';

export interface Actions {
  choose?(row: Row): void;
  zoom?(from: number, to: number): void;
}

/** A probe, and where it is in the window. */
export type Pointed = Probe & Spot & { byKeyboard: boolean };

/** A shorter drag is a click. */
const leastDrag = 6;

/** A canvas that shows a figure at once, and follows the pointer, the keyboard and its own size. */
export class Surface {
  actions: Actions = {};
  readonly #pointed: Store<Pointed | undefined>;
  readonly #canvas: HTMLCanvasElement;
  readonly #pen: Pen;
  readonly #resizes: ResizeObserver;
  readonly #ended = new AbortController();
  #size = { width: 0, height: 0 };
  #figure: Figure | undefined;
  #plane: Plane | undefined;
  #stressed: string | undefined;
  #cursor: (Spot & { byKeyboard: boolean }) | undefined;
  /** Where a press began, as a value of `x`, since the axis may move under it. */
  #pressed: number | undefined;

  constructor(canvas: HTMLCanvasElement, pointed: Store<Pointed | undefined>) {
    this.#canvas = canvas;
    this.#pointed = pointed;
    this.#pen = new Pen(canvas);
    this.#resizes = new ResizeObserver(([entry]) => {
      this.#size = entry?.contentRect ?? this.#size;
      this.restyle();
    });
    this.#resizes.observe(canvas);
    const until = { signal: this.#ended.signal };
    document.fonts.addEventListener('loadingdone', this.restyle, until);
    document.addEventListener('scroll', () => this.#cursor?.byKeyboard || this.#leave(), { ...until, capture: true });
    canvas.addEventListener('pointerdown', (event) => this.#press(event), until);
    canvas.addEventListener('pointermove', (event) => this.#point(event), until);
    canvas.addEventListener('pointerup', (event) => this.#release(event), until);
    // A finger leaves as it lifts, which is when its tooltip can be read.
    canvas.addEventListener('pointerleave', ({ pointerType }) => pointerType === 'touch' || this.#leave(), until);
    canvas.addEventListener('pointercancel', () => this.#leave(), until);
    canvas.addEventListener('blur', () => this.#leave(), until);
    canvas.addEventListener('keydown', (event) => this.#key(event), until);
  }

  show(figure: Figure | undefined): void {
    this.#figure = figure;
    const { width, height } = this.#size;
    this.#plane = figure && width > 0 && height > 0 ? layOut(this.#pen, figure, width, height) : undefined;
    this.#paint();
  }

  stress(name: string | undefined): void {
    this.#stressed = name;
    this.#paint();
  }

  readonly restyle = (): void => {
    this.#pen.reset(this.#size.width, this.#size.height);
    this.show(this.#figure);
  };

  dispose(): void {
    this.#ended.abort();
    this.#resizes.disconnect();
  }

  #paint(): void {
    const [pen, figure, plane, cursor] = [this.#pen, this.#figure, this.#plane, this.#cursor];
    pen.context.clearRect(0, 0, this.#size.width + 1, this.#size.height + 1);
    const drag = this.#drag();
    const probe = cursor && plane && !drag && isOn(plane, cursor, pen.em) ? figure?.probe(cursor, plane) : undefined;
    if (figure && plane) {
      plane.paintAxes();
      const { left, width } = plane;
      const spare = pen.em * 0.5;
      pen.within({ left: left - spare, width: width + 2 * spare, top: 0, height: this.#size.height }, () => {
        figure.paint(pen, plane, this.#stressed);
        probe?.paint(pen);
      });
      pen.ink('--accent', 0.16);
      if (drag) pen.rectangle(drag[0], plane.top, drag[1] - drag[0], plane.height);
    }
    this.#tell(probe);
  }

  #tell(probe: Probe | undefined): void {
    const cursor = this.#cursor;
    const zoomable = cursor && this.actions.zoom && this.#figure?.instant;
    this.#canvas.style.cursor = probe?.row && this.actions.choose ? 'pointer' : zoomable ? 'crosshair' : '';
    if (probe && cursor) {
      const { left, top } = this.#canvas.getBoundingClientRect();
      this.#pointed.set({ ...probe, ...cursor, x: left + cursor.x, y: top + cursor.y });
    } else if (this.#pointed.get()) this.#pointed.set(undefined);
  }

  /** The pixels that a drag to zoom has covered. */
  #drag(): [number, number] | undefined {
    const [plane, cursor] = [this.#plane, this.#cursor];
    if (this.#pressed === undefined || !plane || !cursor || !this.actions.zoom || !this.#figure?.instant) return;
    const inside = (x: number): number => Math.min(Math.max(x, plane.left), plane.left + plane.width);
    const ends = [inside(plane.x.at(this.#pressed)), inside(cursor.x)];
    const [from, to] = [Math.min(...ends), Math.max(...ends)];
    return to - from < leastDrag ? undefined : [from, to];
  }

  #point({ offsetX, offsetY }: PointerEvent): void {
    this.#cursor = { x: offsetX, y: offsetY, byKeyboard: false };
    this.#paint();
  }

  #press(event: PointerEvent): void {
    if (event.button !== 0) return;
    this.#canvas.setPointerCapture(event.pointerId);
    this.#pressed = this.#plane?.x.value(event.offsetX);
    this.#point(event);
  }

  #release(event: PointerEvent): void {
    if (this.#pressed === undefined) return;
    const instants = this.#drag()?.map((x) => this.#figure?.instant?.(this.#plane?.x.value(x) ?? 0) ?? 0);
    this.#pressed = undefined;
    this.#point(event);
    const [from = 0, to = 0] = instants ?? [];
    if (instants) this.actions.zoom?.(from, to);
    else this.#choose();
  }

  #choose(): void {
    const row = this.#pointed.get()?.row;
    if (row) this.actions.choose?.(row);
  }

  #leave(): void {
    if (!this.#cursor) return;
    this.#cursor = this.#pressed = undefined;
    this.#paint();
  }

  #key(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === 'Escape') this.#leave();
    if (event.key === 'Enter') this.#choose();
    if (!/^(Arrow|Home|End)/.test(event.key) || !this.#plane) return;
    event.preventDefault();
    const stop = nextStop(this.#figure?.stops(this.#plane) ?? [], this.#cursor, event.key);
    if (stop) this.#cursor = { ...stop, byKeyboard: true };
    this.#paint();
  }
}

function isOn({ left, top, width, height }: Plane, { x, y }: Spot, slack: number): boolean {
  return x >= left - slack && x <= left + width + slack && y >= top - slack && y <= top + height + slack;
}

function nextStop(stops: Spot[], from: Spot | undefined, key: string): Spot | undefined {
  if (key === 'Home') return stops[0];
  if (key === 'End' || !from) return stops.at(-1);
  const [main, cross] = /Left|Right/.test(key) ? (['x', 'y'] as const) : (['y', 'x'] as const);
  const sign = /Left|Up/.test(key) ? -1 : 1;
  const ahead = stops.filter((stop) => (stop[main] - from[main]) * sign > 1e-6);
  // The nearest column comes first, so that no place is skipped and a stack is climbed before it is left.
  const candidates = main === 'x' ? ahead : ahead.filter((stop) => Math.abs(stop[cross] - from[cross]) < 1);
  return leastBy(candidates, (stop) => Math.abs(stop.x - from.x) * 1e6 + Math.abs(stop.y - from.y));
}
