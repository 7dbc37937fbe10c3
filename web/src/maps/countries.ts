import type { FeatureCollection, Position } from 'geojson';
import { feature, mesh } from 'topojson-client';

type Atlas = Parameters<typeof mesh>[0];

/** The land of world-atlas as one feature, and the borders between its countries as another. */
export function countriesOf(atlas: Atlas): FeatureCollection {
  const { land, countries } = atlas.objects;
  if (land?.type !== 'GeometryCollection' || countries?.type !== 'GeometryCollection')
    throw new Error('The file holds no countries.');
  const polygons = feature(atlas, land).features.flatMap(({ geometry }) =>
    geometry.type === 'MultiPolygon' ? geometry.coordinates : [],
  );
  // Antarctica's coast is a hole in a ring around the pole, which has no area on a flat map.
  const coordinates = polygons.map((rings) =>
    rings.filter((ring) => ring.some(([, lat = 0]) => lat > -89)).map(unwrapped),
  );
  return {
    type: 'FeatureCollection',
    features: [
      { type: 'Feature', properties: {}, geometry: { type: 'MultiPolygon', coordinates } },
      {
        type: 'Feature',
        properties: {},
        geometry: mesh(atlas, countries as Parameters<typeof mesh>[1], (one, other) => one !== other),
      },
    ],
  };
}

/** Russia and Fiji jump from 180 to -180, which would draw a band around the world. They go on past 180 instead. */
function unwrapped(ring: Position[]): Position[] {
  let last = ring[0]?.[0] ?? 0;
  const first = last;
  const points = ring.map(([lon = 0, lat = 0]): Position => {
    last = lon + 360 * Math.round((last - lon) / 360);
    return [last, lat];
  });
  if (Math.abs(last - first) > 180) return [...points, [last, -90], [first, -90], points[0] as Position];
  // A ring that starts just past the date line would end up a world away from its holes.
  const middle = points.reduce((sum, [lon = 0]) => sum + lon, 0) / points.length;
  const shift = 360 * Math.round(middle / 360);
  return shift === 0 ? points : points.map(([lon = 0, lat = 0]) => [lon - shift, lat]);
}
