// A project to select from, and a subscriber to it.
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { project } from './project.ts';

export const sql = `
SET TimeZone = 'Europe/Paris';
CREATE STREAM e (name VARCHAR, path VARCHAR, n INTEGER, x DOUBLE, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
CREATE VIEW odd AS SELECT name, n AS m, ts FROM e WHERE n % 2 = 1;
CREATE VIEW totals AS SELECT name, count(*) AS rows, sum(n) AS total, max(ts) AS ts FROM e GROUP BY name;
CREATE VIEW minutes WITH (retention = '20 minutes') AS
SELECT window_start, window_end, name, count(*) AS rows FROM TUMBLE(e, ts, INTERVAL 1 MINUTE) GROUP BY ALL;
CREATE VIEW days AS SELECT ts::DATE AS day, count(*) AS rows FROM e GROUP BY day;
CREATE QUERY counted(since TIMESTAMPTZ, until TIMESTAMPTZ DEFAULT 'infinity') AS
SELECT name, count(*) AS rows FROM e WHERE ts >= $since AND ts < $until GROUP BY name ORDER BY name;
CREATE QUERY summed(since TIMESTAMPTZ, until TIMESTAMPTZ DEFAULT 'infinity') AS
SELECT name, sum(rows) AS rows FROM minutes WHERE window_start >= $since AND window_start < $until GROUP BY name;`;

const start = Date.parse('2026-06-01T00:00:00Z');
export const at = (seconds) => new Date(start + seconds * 1000).toISOString();

export async function opened(rows) {
  const clock = new VirtualClock(at(0));
  const { freshet } = await project(sql, { clock });
  if (rows) await freshet.push('e', rows);
  const read = async (name, options) => (await freshet.read(name, options)).rows;
  return { freshet, clock, read };
}

/** A subscriber's rows, in the order of their keys. */
export async function follow(freshet, name, options) {
  const held = { key: [], rows: new Map(), snapshots: 0, events: [] };
  const idOf = (row) => JSON.stringify(held.key.map((column) => row[column]));
  await freshet.subscribe(name, options, (event) => {
    const data = JSON.parse(event.json);
    held.events.push(event);
    if (event.event === 'snapshot')
      Object.assign(held, { key: data.key, rows: new Map(), snapshots: held.snapshots + 1 });
    for (const key of data.remove ?? []) held.rows.delete(idOf(key));
    for (const row of data.rows ?? data.upsert) held.rows.set(idOf(row), row);
  });
  return held;
}

export const sorted = (rows) => [...rows].map(({ _id, ...row }) => JSON.stringify(row)).sort();
