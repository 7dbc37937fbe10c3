// What lies under and over the marks, as MapLibre's layers.
import type { ExpressionSpecification, LayerSpecification } from 'maplibre-gl';

/** Between these zooms the countries fade into plain land: in a city, their coasts are wrong by whole districts. */
export const FADE = [6.5, 8.5] as const;

const byZoom = (...stops: (number | string)[]): ExpressionSpecification =>
  ['interpolate', ['linear'], ['zoom'], ...stops] as ExpressionSpecification;
const isA = (type: string): ExpressionSpecification => ['==', ['geometry-type'], type];
const kind: ExpressionSpecification = ['to-string', ['get', 'kind']];
const rounded = { 'line-join': 'round', 'line-cap': 'round' } as const;

export const MARKS = 'marks';
/** The marks go below this layer. */
export const ABOVE_MARKS = 'pick-area';

/** How much larger than usual the page's text is, as on a wall. Names and marks grow with it. */
export function magnification(): number {
  return Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
}

/** `color` gives the value of a CSS variable. */
export function layersOf(color: (variable: string) => string, dark: boolean): LayerSpecification[] {
  const [land, water, border] = [color('--map-land'), color('--map-water'), color('--map-border')];
  const [far, near] = FADE;
  return [
    { id: 'ground', type: 'background', paint: { 'background-color': byZoom(far, water, near, land) } },
    {
      id: 'land',
      type: 'fill',
      source: 'countries',
      maxzoom: near,
      filter: isA('Polygon'),
      paint: { 'fill-color': land },
    },
    {
      id: 'countries',
      type: 'line',
      source: 'countries',
      maxzoom: near,
      filter: isA('LineString'),
      paint: { 'line-color': border, 'line-width': byZoom(0, 0.5, 5, 1), 'line-opacity': byZoom(far, 1, near, 0) },
    },
    {
      id: 'areas',
      type: 'fill',
      source: 'outlines',
      filter: isA('Polygon'),
      paint: { 'fill-color': ['match', kind, 'water', water, 'park', color('--map-park'), land] },
    },
    {
      id: 'ways',
      type: 'line',
      source: 'outlines',
      filter: ['all', isA('LineString'), ['in', kind, ['literal', ['water', 'road']]]],
      layout: rounded,
      paint: {
        'line-color': ['match', kind, 'water', water, color('--map-road')],
        'line-width': byZoom(8, 0.75, 13, 2, 17, 7),
      },
    },
    {
      id: 'names',
      type: 'symbol',
      source: 'outlines',
      filter: ['all', isA('Point'), ['has', 'name']],
      layout: {
        'text-field': ['to-string', ['get', 'name']],
        'text-font': ['Inter Variable'],
        'text-padding': 12,
        'text-size': 11 * magnification(),
      },
      paint: { 'text-color': color('--muted'), 'text-halo-color': land, 'text-halo-width': 1 },
    },
    {
      id: 'streets',
      type: 'raster',
      source: 'streets',
      // No tile is fetched for a hidden layer.
      layout: { visibility: 'none' },
      // Faded, so that the marks stand out. In the dark it is a negative, with its hues turned back.
      paint: {
        'raster-saturation': dark ? -0.8 : -0.6,
        'raster-brightness-min': dark ? 0.75 : 0.2,
        'raster-brightness-max': dark ? 0.06 : 1,
        'raster-hue-rotate': dark ? 180 : 0,
      },
    },
    {
      id: 'borders',
      type: 'line',
      source: 'outlines',
      filter: ['!', ['in', kind, ['literal', ['water', 'park', 'road']]]],
      layout: rounded,
      paint: { 'line-color': border, 'line-width': 1 },
    },
    {
      id: ABOVE_MARKS,
      type: 'fill',
      source: 'pick',
      filter: isA('Polygon'),
      paint: { 'fill-color': color('--text'), 'fill-opacity': 0.1 },
    },
    { id: 'pick-edge', type: 'line', source: 'pick', paint: { 'line-color': color('--text'), 'line-width': 1.5 } },
    {
      id: 'pick-place',
      type: 'circle',
      source: 'pick',
      filter: isA('Point'),
      paint: {
        'circle-radius': 3,
        'circle-color': color('--text'),
        'circle-stroke-width': 1.5,
        'circle-stroke-color': color('--surface'),
      },
    },
  ];
}
