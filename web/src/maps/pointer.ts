import type { Map as MapLibre } from 'maplibre-gl';
import type { Row } from '../live/connection.ts';
import { Store } from '../live/store.ts';
import { markAt } from './hit.ts';
import type { MarkSet } from './marks.ts';
import { type Position, unitAt, xOf, yOf } from './plane.ts';
import type { Radii } from './scales.ts';

/** The mark whose details show, and where on the map they point, in pixels. */
export interface Hover {
  row: Row;
  x: number;
  y: number;
}

/** By how many pixels each may miss a mark. An arrow key moves the map by 100. */
const reaches = { mouse: 4, finger: 16, keys: 71 };

interface Aim {
  by: keyof typeof reaches;
  x: number;
  y: number;
}

/** Follows the mouse, a tap, or the middle of a map that has the keyboard's focus. */
export class Pointer extends Store<Hover | undefined> {
  readonly #map: MapLibre;
  readonly #marks: MarkSet;
  readonly #radii: () => Radii;
  #aim: Aim | undefined;

  constructor(map: MapLibre, marks: MarkSet, radii: () => Radii, click: (place: Position, row?: Row) => void) {
    super(undefined);
    this.#map = map;
    this.#marks = marks;
    this.#radii = radii;
    const canvas = map.getCanvas();
    const middle = (): Aim => ({ by: 'keys', x: canvas.clientWidth / 2, y: canvas.clientHeight / 2 });
    const press = (aim: Aim): void => {
      this.#point(aim);
      const { lat, lng } = map.unproject([aim.x, aim.y]).wrap();
      click({ lat, lon: lng }, this.get()?.row);
    };
    let pressedBy: Aim['by'] = 'mouse';
    canvas.addEventListener('pointerdown', ({ pointerType }) => {
      pressedBy = pointerType === 'touch' ? 'finger' : 'mouse';
    });
    canvas.addEventListener('pointermove', ({ pointerType, buttons, offsetX: x, offsetY: y }) => {
      if (pointerType !== 'touch' && buttons === 0) this.#point({ by: 'mouse', x, y });
    });
    canvas.addEventListener('pointerleave', ({ pointerType }) => pointerType !== 'touch' && this.#point(undefined));
    map.on('click', ({ point: { x, y } }) => press({ by: pressedBy, x, y }));
    map.on('movestart', () => this.#aim?.by !== 'keys' && this.#point(undefined));
    map.on('moveend', () => this.refresh());
    canvas.addEventListener('focus', () => canvas.matches(':focus-visible') && this.#point(middle()));
    canvas.addEventListener('blur', () => this.#point(undefined));
    canvas.addEventListener('keydown', (event) => {
      if (event.key === 'Escape') this.#point(undefined);
      else if (event.key.startsWith('Arrow')) this.#point(middle());
      else if (event.key === 'Enter' || event.key === ' ') {
        event.preventDefault();
        press(middle());
      }
    });
  }

  /** Looks again, after the marks or the map have moved. */
  refresh(): void {
    const tapped = this.get()?.row;
    // A finger cannot follow a mark, so the details stay with the one that it tapped.
    if (this.#aim?.by === 'finger') this.#show(tapped && this.#marks.slotOf(tapped));
    else this.#point(this.#aim);
  }

  #point(aim: Aim | undefined): void {
    this.#aim = aim;
    this.#show(aim && this.#slotAt(aim));
  }

  #slotAt({ by, x, y }: Aim): number | undefined {
    const { lat, lng } = this.#map.unproject([x, y]);
    const probe = { x: xOf(lng), y: yOf(lat), unit: unitAt(this.#map.getZoom()), reach: reaches[by] };
    return markAt(this.#marks, this.#radii(), probe);
  }

  #show(slot: number | undefined): void {
    const row = slot === undefined ? undefined : this.#marks.rows.at(slot);
    const shown = this.get();
    if (row !== shown?.row) this.#map.triggerRepaint();
    else if (!shown || (shown.x === this.#aim?.x && shown.y === this.#aim.y)) return;
    this.set(row && this.#aim && { row, x: this.#aim.x, y: this.#aim.y });
  }
}
