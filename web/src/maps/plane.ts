// Web Mercator in whole numbers. A 32-bit float would place a mark to some metres; these place it to 4 cm, and
// their differences wrap around the date line by a shift.

/** West, south, east and north, in degrees. East passes 180 when they span the date line. */
export type Bounds = [number, number, number, number];

export interface Position {
  lat: number;
  lon: number;
}

/** The width and height of the world. */
export const WORLD = 2 ** 30;
/** The latitude at which the square world ends. */
const EDGE = 85.051129;
const RADIANS = Math.PI / 180;

export function xOf(lon: number): number {
  return Math.round((lon / 360 + 0.5) * WORLD);
}

export function yOf(lat: number): number {
  const sine = Math.sin(Math.max(-EDGE, Math.min(EDGE, lat)) * RADIANS);
  return Math.round((0.5 - Math.atanh(sine) / (2 * Math.PI)) * WORLD);
}

export function lonOf(x: number): number {
  return (x / WORLD - 0.5) * 360;
}

export function latOf(y: number): number {
  return Math.atan(Math.sinh((0.5 - y / WORLD) * 2 * Math.PI)) / RADIANS;
}

/** A difference of `x`, taken the short way round the world. */
export function shortWay(difference: number): number {
  return (difference << 2) >> 2;
}

/** NaN for anything but a number or its text. Long decimals arrive as text, and so do the values of controls. */
export function numberOf(value: unknown): number {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && value.trim() !== '' ? Number(value) : Number.NaN;
}

/** Undefined if either is missing or off the globe. */
export function positionOf(latitude: unknown, longitude: unknown): Position | undefined {
  const lat = numberOf(latitude);
  const lon = numberOf(longitude);
  return Math.abs(lat) <= 90 && Math.abs(lon) <= 180 ? { lat, lon } : undefined;
}

/** A closed ring of longitudes and latitudes, each `meters` from the centre as `distance_m` measures it. */
export function circleAround({ lat, lon }: Position, meters: number): [number, number][] {
  const steps = 96;
  const angle = meters / 6_371_008.8;
  const [sinLat, cosLat] = [Math.sin(lat * RADIANS), Math.cos(lat * RADIANS)];
  return Array.from({ length: steps + 1 }, (_, step) => {
    const bearing = ((step % steps) / steps) * 2 * Math.PI;
    const sine = sinLat * Math.cos(angle) + cosLat * Math.sin(angle) * Math.cos(bearing);
    const east = Math.atan2(Math.sin(bearing) * Math.sin(angle) * cosLat, Math.cos(angle) - sinLat * sine);
    return [lon + east / RADIANS, Math.asin(sine) / RADIANS];
  });
}

/** Pixels in one step of the plane. At zoom 0, the world is 512 pixels wide. */
export function unitAt(zoom: number): number {
  return (512 * 2 ** zoom) / WORLD;
}
