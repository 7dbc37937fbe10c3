const firstMs = 250;
export const longestWaitMs = 4000;

/** How long to wait after so many failures in a row. It varies, so that clients do not all come back at once. */
export function backoffMs(failures: number): number {
  return Math.min(firstMs * 2 ** (failures - 1), longestWaitMs) * (0.5 + Math.random() / 2);
}
