import type { Tide } from './tide.ts';

const hour = 3_600_000;

/** Up to three days of statuses between two times, as CSV: each hour at first, and each 15 minutes for the last day. */
export function historyCsv(tide: Tide, after: number, until: number): string {
  const lines = ['station_id,num_bikes_available,num_docks_available,is_renting,last_updated'];
  const step = hour / 4;
  const first = Math.max(after, until - 72 * hour);
  for (let time = (Math.floor(first / step) + 1) * step; time < until; time += step) {
    if (time < until - 25 * hour && time % hour !== 0) continue;
    for (const { station_id, num_bikes_available, num_docks_available, is_renting } of tide.statusAt(time)) {
      lines.push(`${station_id},${num_bikes_available},${num_docks_available},${is_renting},${time / 1000}`);
    }
  }
  return lines.length > 1 ? `${lines.join('\n')}\n` : '';
}
