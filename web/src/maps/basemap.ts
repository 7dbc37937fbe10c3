import type { FeatureCollection, Geometry } from 'geojson';
import { type GeoJSONSource, Map as MapLibre, ScaleControl, setWorkerUrl } from 'maplibre-gl';
import workerUrl from 'maplibre-gl/dist/maplibre-gl-worker.mjs?url';
import atlasUrl from 'world-atlas/countries-50m.json?url';
import type { MapPanel } from '../../../src/dashboards/model.ts';
import { Store } from '../live/store.ts';
import type { Theme } from '../theme.ts';
import { countriesOf } from './countries.ts';
import { type Bounds, circleAround, type Position } from './plane.ts';
import { ABOVE_MARKS, FADE, layersOf, MARKS } from './style.ts';

export interface Ground {
  /** The countries are in sight, and so must their credit be. */
  countries: boolean;
  streets: boolean;
  /** What could not be loaded. */
  missing: ('countries' | 'outlines' | 'streets')[];
}

/** A flat MapLibre map with all but the marks: countries, a project's outlines, streets, and the picked place. */
export class Basemap extends Store<Ground> {
  readonly map: MapLibre;
  readonly #panel: MapPanel;
  readonly #theme: Theme;
  readonly #ended = new AbortController();
  readonly #stopTheme: () => void;
  /** False until the style has loaded, and while the WebGL context is lost. */
  #ready = false;
  #countriesAsked = false;
  #picked: Position | undefined;

  /** `marks` gives the layer for each WebGL context. Throws if the browser has none to give. */
  constructor(container: HTMLElement, panel: MapPanel, theme: Theme, marks: () => Parameters<MapLibre['addLayer']>[0]) {
    super({ countries: false, streets: panel.streets.shown, missing: [] });
    this.#panel = panel;
    this.#theme = theme;
    setWorkerUrl(workerUrl);
    const map = new MapLibre({
      container,
      center: [0, 25],
      minZoom: -1,
      maxZoom: 19,
      maxPitch: 0,
      dragRotate: false,
      touchPitch: false,
      // A second click would undo the first.
      doubleClickZoom: !panel.pick && Object.keys(panel.click).length === 0,
      cooperativeGestures: true,
      attributionControl: false,
      fadeDuration: 0,
      locale: { 'Map.Title': `Map of ${panel.title}` },
      // OpenStreetMap refuses requests that do not say which site they come from.
      transformRequest: (url) => ({ url, referrerPolicy: 'strict-origin' }),
      style: {
        version: 8,
        transition: { duration: 0 },
        sources: {
          countries: { type: 'geojson', data: collection([]), maxzoom: 6 },
          outlines: {
            type: 'geojson',
            data: panel.outlines ? new URL(panel.outlines, location.href).href : collection([]),
          },
          streets: { type: 'raster', tiles: [panel.streets.url], tileSize: 256, maxzoom: 19 },
          pick: { type: 'geojson', data: collection([]), tolerance: 0 },
        },
        layers: this.#layers(),
      },
    });
    this.map = map;
    map.touchZoomRotate.disableRotation();
    map.keyboard.disableRotation();
    map.addControl(new ScaleControl({ maxWidth: 80 }), 'top-left');
    map.on('style.load', () => {
      this.#ready = true;
      map.addLayer(marks(), ABOVE_MARKS);
      this.#paint();
      this.showStreets(this.get().streets);
      this.pick(this.#picked);
    });
    map.on('resize', () => this.#paint());
    // Before MapLibre hears of it, which would warn that it cannot bring the marks back. The next load adds them.
    const lose = (): void => {
      if (this.#ready) map.removeLayer(MARKS);
      this.#ready = false;
      this.#countriesAsked = false;
    };
    container.addEventListener('webglcontextlost', lose, { capture: true, signal: this.#ended.signal });
    map.on('error', (event) => {
      const source = 'sourceId' in event ? event.sourceId : undefined;
      if (source === 'outlines' || source === 'streets') this.#miss(source);
      else console.error(event.error);
    });
    this.#stopTheme = theme.listen(() => this.#paint());
  }

  /** Fetches the countries, once they are first in sight. */
  lookAround(): void {
    const countries = this.map.getZoom() < FADE[1];
    if (countries !== this.get().countries) this.set({ ...this.get(), countries });
    if (!countries || !this.#ready || this.#countriesAsked) return;
    this.#countriesAsked = true;
    fetch(atlasUrl, { signal: this.#ended.signal })
      .then((response) => response.json())
      .then((atlas) => this.#source('countries')?.setData(countriesOf(atlas)))
      .catch(() => this.#miss('countries'));
  }

  showStreets(streets: boolean): void {
    const ground = this.get();
    this.set({ ...ground, streets, missing: ground.missing.filter((source) => source !== 'streets') });
    if (this.#ready) this.map.setLayoutProperty('streets', 'visibility', streets ? 'visible' : 'none');
  }

  pick(place: Position | undefined): void {
    this.#picked = place;
    const meters = this.#panel.pick?.meters;
    const shapes: Geometry[] = place ? [{ type: 'Point', coordinates: [place.lon, place.lat] }] : [];
    if (place && meters) shapes.push({ type: 'Polygon', coordinates: [circleAround(place, meters)] });
    void this.#source('pick')?.setData(collection(shapes));
  }

  /** Of the project's outlines, once they have loaded. */
  async outlineBounds(): Promise<Bounds | undefined> {
    const bounds = await this.#source('outlines')?.getBounds();
    return bounds && !bounds.isEmpty() ? (bounds.toArray().flat() as Bounds) : undefined;
  }

  /** Gives up the WebGL context, of which a page may have only a few. */
  remove(): void {
    this.#ready = false;
    this.#ended.abort();
    this.#stopTheme();
    this.map.remove();
  }

  #source(id: string): GeoJSONSource | undefined {
    return this.#ready ? this.map.getSource<GeoJSONSource>(id) : undefined;
  }

  #layers(): ReturnType<typeof layersOf> {
    return layersOf((variable) => this.#theme.color(variable), this.#theme.get() === 'dark');
  }

  #paint(): void {
    if (!this.#ready) return;
    for (const { id, type, layout, paint = {} } of this.#layers()) {
      if (type === 'symbol') this.map.setLayoutProperty(id, 'text-size', layout?.['text-size']);
      for (const [name, value] of Object.entries(paint)) this.map.setPaintProperty(id, name as never, value as never);
    }
  }

  #miss(source: Ground['missing'][number]): void {
    const ground = this.get();
    if (!ground.missing.includes(source)) this.set({ ...ground, missing: [...ground.missing, source] });
  }
}

function collection(shapes: Geometry[]): FeatureCollection {
  return {
    type: 'FeatureCollection',
    features: shapes.map((geometry) => ({ type: 'Feature', properties: {}, geometry })),
  };
}
