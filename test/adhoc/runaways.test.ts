import { readdirSync } from 'node:fs';
import { constants, getPriority } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { eventually } from '../cli/binary.ts';
import { project } from '../engine/project.ts';
import { endless, failure, sandboxes } from './site.ts';

const pipeline = `
CREATE STREAM hits (n INTEGER, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
CREATE VIEW total AS SELECT count(*) AS hits FROM hits;
`;
const MB = 2 ** 20;

const scratchOf = ({ data }) => readdirSync(join(data, 'scratch')).filter((name) => name.startsWith('sql-'));

/** Starts a query over `hits` that never ends, and waits until its rows have been copied. */
async function runaway(site, options) {
  const ended = failure(site.freshet.query(`SELECT ${endless.replace("'a'", 'chr(97 + n)')} FROM hits`, options));
  await eventually(() => expect(scratchOf(site)).toHaveLength(1));
  return { ended };
}

test('each runaway ends with its reason, while rows arrive and subscribers hear of them', async () => {
  const site = await project(pipeline);
  const { freshet } = site;
  const events = [];
  await freshet.subscribe('total', {}, ({ json }) => void events.push(json));
  const time = [{ ms: 300 }, 'the query was stopped at its time limit of 0.3 s'];
  const memory = [{ memoryBytes: 350 * MB }, 'the query was stopped at its memory limit of 350 MB'];
  const runaways = [
    // Binding, a window's size and a time range each evaluate a constant before any row is read.
    [`FROM hits LIMIT ${endless}`, ...time],
    [`FROM TUMBLE(hits, ts, to_seconds(${endless}))`, ...time],
    [`FROM hits WHERE ts > to_timestamp(${endless})`, ...time],
    ['SELECT len(list(range)) FROM range(200000000)', ...memory],
    // DuckDB does not count these strings.
    ["SELECT sum(length(repeat('x', 1000000 + range))) FROM range(2000)", ...memory],
    ['FROM range(10000000000)', { rows: 1000 }, /^the result has over 1000 rows/],
    ["SELECT repeat('x', 1000) AS x FROM range(2000)", { bytes: MB }, /or 1 MB$/],
  ];
  for (const [index, [sql, limits, message]] of runaways.entries()) {
    const ended = failure(freshet.query(sql, { interactive: true, limits }));
    await freshet.push('hits', [{ n: index, ts: index }]);
    await freshet.settle();
    expect(events.at(-1)).toContain(`"hits":${index + 1}`);
    expect((await ended).message, sql).toMatch(message);
  }
  expect(await site.query('FROM total')).toEqual([{ hits: runaways.length }]);
  expect(scratchOf(site)).toEqual([]);
});

test('a query keeps the files that it reads, until it is cancelled, rows are deleted or the project closes', async () => {
  const started = sandboxes();
  const site = await project(
    pipeline.replace('AS ts);', "AS ts) WITH (retention = '1 hour');").split('CREATE VIEW')[0],
    {},
  );
  const { freshet } = site;
  const history = () => site.files('history').filter((path) => path.includes('hits'));
  await freshet.push('hits', [{ n: 1, ts: '2026-06-01T00:00:00Z' }]);
  await site.flush();
  const [file] = history();

  const cancel = new AbortController();
  const first = await runaway(site, { signal: cancel.signal });
  expect(getPriority(started.alive()[0].pid)).toBeGreaterThanOrEqual(constants.priority.PRIORITY_BELOW_NORMAL);
  for (let minute = 0; minute < 2; minute++) {
    site.clock.advance(3_600_000);
    await freshet.settle();
  }
  expect(await site.read('hits')).toEqual([]);
  expect(history()).toEqual([file]);
  cancel.abort();
  expect((await first.ended).message).toBe('the query was cancelled');
  expect(started.alive()).toEqual([]);
  await eventually(() => expect(history()).toEqual([]));

  const ts = new Date(site.clock.now()).toISOString();
  await freshet.push('hits', [
    { n: 2, ts },
    { n: 3, ts },
  ]);
  const second = await runaway(site);
  expect(await freshet.delete('hits', 'n = 2')).toMatchObject({ rows: 1 });
  expect(await second.ended).toMatchObject({ fault: 'busy', message: expect.stringMatching(/being deleted/) });

  const third = await runaway(site);
  await freshet.close();
  expect((await third.ended).message).toBe('the project is closing');
  expect([started.alive(), scratchOf(site)]).toEqual([[], []]);
});

test('a crash of DuckDB fails its query alone', async () => {
  const started = sandboxes();
  const site = await project(pipeline);
  await site.freshet.push('hits', [{ n: 1, ts: 1 }]);
  const { ended } = await runaway(site);
  started.alive()[0].kill('SIGSEGV');
  expect((await ended).message).toMatch(/^the query crashed DuckDB/);
  expect(await site.query('FROM total')).toEqual([{ hits: 1 }]);
});

test('a sandbox starts on first use, serves the next queries, and ends when idle', async () => {
  const started = sandboxes();
  const site = await project(pipeline);
  expect(started.all()).toEqual([]);
  await site.query('FROM hits');
  await failure(site.freshet.query('FROM nothing'));
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  await site.query('SELECT 1');
  expect([started.all().length, started.alive().length]).toEqual([1, 1]);
  vi.advanceTimersByTime(30_000);
  vi.useRealTimers();
  await eventually(() => expect(started.alive()).toEqual([]));
  expect(await site.query('SELECT 1 AS n')).toEqual([{ n: 1 }]);
});
