// The curve of a route. The shader in shaders.ts draws the same one.

/** How far a route bows to its right, as a share of its length. The way back bows to the other side. */
export const BOW = 0.16;
/** The radius in pixels of the loop that stands for a route which ends where it starts. */
export const LOOP = 9;

/** The point at the share `t` of a route that leads `dx` and `dy` pixels from its start. */
export function along(dx: number, dy: number, t: number): [number, number] {
  if (dx === 0 && dy === 0) return [LOOP * Math.sin(2 * Math.PI * t), LOOP * (Math.cos(2 * Math.PI * t) - 1)];
  const aside = 4 * BOW * t * (1 - t);
  return [dx * t - dy * aside, dy * t + dx * aside];
}
