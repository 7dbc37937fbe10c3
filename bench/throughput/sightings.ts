import { mkdir } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { literal } from '../../src/sql/quote.ts';
import { cached, withDuckDB } from '../harness.ts';
import { below, gaussianBelow, uniform } from '../random.ts';

const names = 250_000;
const families = 250;
const perMillisecond = 20;
const start = Date.UTC(2026, 0, 1);
export const disorderSeconds = 4;

export interface Sightings {
  events: number;
  /** Every event, in order of arrival. */
  file: string;
  /** A folder with the same lines dealt in turn into one file per core. */
  parts: string;
}

export async function sightings(events: number): Promise<Sightings> {
  const parts = availableParallelism();
  const directory = await cached(`sightings-${events}-${parts}`, (target) => generate(target, events, parts));
  return { events, file: join(directory, 'all.jsonl'), parts: join(directory, 'parts') };
}

function generate(directory: string, events: number, parts: number): Promise<void> {
  // The events of one millisecond differ in this offset, so a name never ties with itself for latest.
  const offset = `(i + ${below(perMillisecond, 'millisecond', 'offset')}) % ${perMillisecond}`;
  const rank = `${gaussianBelow(names / perMillisecond, 'i', 'name')} * ${perMillisecond} + ${offset}`;
  return withDuckDB(async (duckdb) => {
    await duckdb.run(`
      CREATE TABLE events AS
      SELECT
        (${rank}) * 7919 % ${names} AS id,
        'bird-' || id AS name,
        'family-' || id % ${families} AS family,
        round(40.764145 + 0.036265 * ${uniform('i', 'lat')}, 6) AS lat,
        round(-73.981419 + 0.032187 * ${uniform('i', 'lon')}, 6) AS lon,
        ${start} + millisecond AS timestamp
      FROM (SELECT i, i // ${perMillisecond} AS millisecond FROM range(${events}) AS numbers(i))
      ORDER BY millisecond + ${gaussianBelow(disorderSeconds * 1000, 'i', 'delay')}, i`);
    const write = (where: string, path: string): Promise<number> =>
      duckdb.run(`COPY (FROM events WHERE ${where}) TO ${literal(join(directory, path))} (FORMAT json)`);
    await write('true', 'all.jsonl');
    await mkdir(join(directory, 'parts'));
    for (let part = 0; part < parts; part++) await write(`rowid % ${parts} = ${part}`, `parts/${part}.jsonl`);
  });
}
