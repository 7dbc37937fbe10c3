import type { MapPanel } from '../../../src/dashboards/model.ts';
import type { Row } from '../live/connection.ts';
import type { Feed } from '../live/feed.ts';
import { Store } from '../live/store.ts';
import type { Page } from '../page.ts';
import { clicked, isChosen, type Values } from '../panels/kind.ts';
import { Basemap } from './basemap.ts';
import { Camera } from './camera.ts';
import { boundsOf } from './fit.ts';
import { anyWithin } from './hit.ts';
import { type Look, MarksLayer } from './layer.ts';
import { MarkSet } from './marks.ts';
import { type Bounds, type Position, positionOf } from './plane.ts';
import { Pointer } from './pointer.ts';
import { type Radii, radiiOf } from './scales.ts';
import { magnification } from './style.ts';
import { type Tint, tintOf } from './tint.ts';

/**
 * One map on the page: it joins a feed, the controls and the reader to what is drawn. Its value sums up
 * all that the legend and the notes depend on, so that an update which only moves marks renders neither.
 */
export class Scene extends Store<string> {
  readonly marks: MarkSet;
  readonly basemap: Basemap;
  readonly camera: Camera;
  readonly pointer: Pointer;
  tint: Tint;
  readonly #panel: MapPanel;
  readonly #page: Page;
  readonly #stops: (() => void)[];
  #values: Values = {};
  #area = 0;
  #magnification = 1;
  /** The theme's colours. Reading one may make the browser work out the page's styles. */
  readonly #colors = new Map<string, string>();

  constructor(container: HTMLElement, panel: MapPanel, feed: Feed, page: Page, setControls: (changes: Values) => void) {
    super('');
    this.#panel = panel;
    this.#page = page;
    this.#measure(container);
    this.marks = new MarkSet(panel, (row) => feed.idOf(row));
    this.tint = tintOf(panel, this.marks, page);
    this.basemap = new Basemap(container, panel, page.theme, () => new MarksLayer(this.marks, () => this.#look()));
    const { map } = this.basemap;
    this.camera = new Camera(map, Boolean(panel.color ?? this.marks.size));
    this.pointer = new Pointer(
      map,
      this.marks,
      () => this.radii(),
      (place, row) => this.#click(place, row, setControls),
    );
    if (panel.bounds) this.camera.settle(panel.bounds);

    // Until the first rows have come, it is not known whether the countries will be in sight.
    const lookAround = (): void => {
      if (this.camera.settled || feed.get().status !== 'loading') this.basemap.lookAround();
    };
    map.on('style.load', lookAround);
    map.on('zoom', lookAround);
    map.on('moveend', () => this.#tell());
    map.on('resize', () => {
      this.#measure(container);
      this.#tell();
    });
    map.once('load', async () => {
      const bounds = panel.outlines && !this.camera.settled && (await this.basemap.outlineBounds().catch(() => {}));
      if (bounds) this.camera.suggest(bounds);
    });
    this.#stops = [
      feed.watch((delta) => {
        this.marks.apply(delta);
        this.tint = tintOf(panel, this.marks, page);
        const bounds = !this.camera.settled && boundsOf(this.marks.sample());
        if (bounds) this.camera.settle(bounds);
        map.triggerRepaint();
      }),
      feed.listen(() => {
        lookAround();
        this.pointer.refresh();
        this.#tell();
      }),
      page.theme.listen(() => {
        this.#colors.clear();
        map.triggerRepaint();
      }),
    ];
  }

  /** Shows the chosen marks and the picked place. */
  setValues(values: Values): void {
    const { click, pick } = this.#panel;
    const changed = (names: string[]): boolean => names.some((name) => values[name] !== this.#values[name]);
    if (changed(Object.keys(click))) {
      this.marks.choose((row) => isChosen(this.#panel, row, values));
      this.basemap.map.triggerRepaint();
    }
    if (pick && changed([pick.lat, pick.lon])) this.basemap.pick(positionOf(values[pick.lat], values[pick.lon]));
    this.#values = values;
  }

  fit(): void {
    this.camera.fit(this.#panel.bounds ?? boundsOf(this.marks.sample()));
  }

  /** Also those outside the panel's `bounds`. */
  findMarks(): void {
    this.camera.fit(boundsOf(this.marks.sample()));
  }

  radii(): Radii {
    const { kind, size, count } = this.marks;
    const closer = 2 ** (this.basemap.map.getZoom() - this.camera.homeZoom);
    return radiiOf(kind, size !== undefined, Math.sqrt(this.#area / Math.max(count, 1)) * closer, this.#magnification);
  }

  /** There are marks, and none is on the screen. */
  outOfSight(): boolean {
    const bounds = this.basemap.map.getBounds().toArray().flat() as Bounds;
    return this.marks.count > 0 && !anyWithin(this.marks, bounds);
  }

  remove(): void {
    for (const stop of this.#stops) stop();
    this.basemap.remove();
  }

  #click({ lat, lon }: Position, row: Row | undefined, setControls: (changes: Values) => void): void {
    const { pick } = this.#panel;
    // Five places are about a metre.
    const text = (degrees: number): string => String(Number(degrees.toFixed(5)));
    const changes = {
      ...(row && clicked(this.#panel, row, this.#values)),
      ...(pick && { [pick.lat]: text(lat), [pick.lon]: text(lon) }),
    };
    if (Object.keys(changes).length > 0) setControls(changes);
  }

  #look(): Look {
    const color = (variable: string): string => {
      if (!this.#colors.has(variable)) this.#colors.set(variable, this.#page.theme.color(variable));
      return this.#colors.get(variable) as string;
    };
    const hovered = this.pointer.get()?.row;
    return {
      radii: this.radii(),
      colors: this.tint.variables.map(color),
      scale: this.tint.scale,
      ink: color('--text'),
      halo: color('--surface'),
      hovered: hovered && this.marks.slotOf(hovered),
      choosing: Object.keys(this.#panel.click).some((name) => this.#values[name] !== undefined),
    };
  }

  #measure({ clientWidth, clientHeight }: HTMLElement): void {
    // The marks seldom fill a long, narrow map.
    this.#area = Math.min(clientWidth * clientHeight, 1.5 * Math.min(clientWidth, clientHeight) ** 2);
    this.#magnification = magnification();
  }

  #tell(): void {
    const { count, leftOut, sizes, categories } = this.marks;
    const names = categories?.list(count).map(({ value, color }) => [value, color]);
    const notes = [count, leftOut, this.camera.settled, this.outOfSight()];
    this.set(JSON.stringify([notes, names, this.tint, sizes, this.radii()]));
  }
}
