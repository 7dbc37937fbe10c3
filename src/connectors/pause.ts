/** The pause after the nth failure in a row: it doubles from a quarter of a second to half a minute, or to `restMs`. */
export function pauseAfter(failures: number, restMs = 0): number {
  return Math.min(250 * 2 ** (failures - 1), Math.max(restMs, 30_000));
}

/** The `cause` of an error whose server has asked for a pause. */
export class RetryAfter {
  readonly ms: number;

  constructor(ms: number) {
    this.ms = ms;
  }
}
