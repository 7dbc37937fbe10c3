import type { Map as MapLibre } from 'maplibre-gl';
import type { Bounds } from './plane.ts';
import { magnification } from './style.ts';

/** One place alone would fill the map with one street corner. */
const CLOSEST_FIT = 15.5;

/** Decides what a map shows first. After that, only its reader moves it. */
export class Camera {
  /** The zoom at which the marks fill the map. */
  homeZoom: number;
  readonly #map: MapLibre;
  readonly #hasLegend: boolean;
  #home: Bounds | undefined;
  #settled = false;
  #touched = false;
  #clicked = false;

  constructor(map: MapLibre, hasLegend: boolean) {
    this.#map = map;
    this.#hasLegend = hasLegend;
    this.homeZoom = map.getZoom();
    map.on('movestart', (event) => event.originalEvent && this.#hold());
    map.on('click', () => {
      this.#clicked = true;
    });
    map.on('resize', () => this.#aim(!this.#touched));
  }

  /** Whether it has been given the bounds of the marks. */
  get settled(): boolean {
    return this.#settled;
  }

  /** Where to look until there are marks. */
  suggest(bounds: Bounds): void {
    if (this.#settled) return;
    this.#home = bounds;
    // The first rows may be the answer to a click.
    this.#aim(!this.#touched && !this.#clicked);
  }

  settle(bounds: Bounds): void {
    this.suggest(bounds);
    this.#settled = true;
  }

  /** At the reader's wish. Without bounds, it goes back to the last. */
  fit(bounds: Bounds | undefined): void {
    this.#home = bounds ?? this.#home;
    this.#touched = false;
    this.#aim(true);
  }

  zoomBy(steps: number): void {
    this.#hold();
    this.#map.zoomTo(this.#map.getZoom() + steps, { duration: 200 });
  }

  /** The reader has taken over. */
  #hold(): void {
    this.#touched = true;
  }

  #aim(move: boolean): void {
    const { clientWidth, clientHeight } = this.#map.getContainer();
    if (!this.#home || clientWidth === 0 || clientHeight === 0) return;
    // Room for the marks at the edge, for the buttons, and for the legend below.
    const margin = Math.min(32 * magnification(), clientWidth / 12, clientHeight / 10);
    const bottom = this.#hasLegend ? Math.min(88 * magnification(), clientHeight / 4) : 1.5 * margin;
    const padding = { top: margin, left: margin, right: 1.9 * margin, bottom };
    const view = this.#map.cameraForBounds(this.#home, { padding, maxZoom: CLOSEST_FIT });
    if (!view) return;
    this.homeZoom = view.zoom ?? this.homeZoom;
    if (move) this.#map.jumpTo(view);
  }
}
