import type { Core } from './core.ts';

/** A stream whose watermark is further behind the clock than this is a record of the past. */
const liveMs = 3_600_000;

/** The time of these relations' newest events, if all their streams are old. Otherwise the present is the clock's. */
export function pastPresentOf({ blueprint, journal, clock }: Core, ids: string[]): number | undefined {
  const inputs = ids.flatMap((id) => blueprint.catalog.get(id)?.inputs ?? []).map((id) => journal.input(id));
  let present = -Infinity;
  for (const { plan, entry, watermark, latest } of inputs) {
    if (!plan.spec.watermark || !Number.isFinite(watermark.value)) continue;
    const now = clock.now();
    const offset = watermark.scale(now) - now;
    const reached = watermark.value + plan.spec.watermark.delayMs;
    if (reached - offset > now - liveMs) return undefined;
    // An idle watermark moves on by itself, and the rows do not.
    const filed = entry.files.map(({ time = [0, Infinity] }) => Math.min(time[1] - 1, reached));
    present = Math.max(present, filed.reduce((a, b) => Math.max(a, b), latest) - offset);
  }
  return Number.isFinite(present) ? present : undefined;
}
