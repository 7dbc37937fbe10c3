import type { Bounds } from './plane.ts';

const ALPHABET = '0123456789bcdefghjkmnpqrstuvwxyz';

/** Undefined for anything but a geohash. */
export function cellBounds(hash: unknown): Bounds | undefined {
  if (typeof hash !== 'string' || hash === '') return undefined;
  const bounds: Bounds = [-180, -90, 180, 90];
  // Each bit halves the cell, along longitude and latitude in turns.
  let across = true;
  for (const letter of hash.toLowerCase()) {
    const digit = ALPHABET.indexOf(letter);
    if (digit < 0) return undefined;
    for (let bit = 16; bit > 0; bit >>= 1) {
      const [low, high] = across ? ([0, 2] as const) : ([1, 3] as const);
      bounds[digit & bit ? low : high] = (bounds[low] + bounds[high]) / 2;
      across = !across;
    }
  }
  return bounds;
}
