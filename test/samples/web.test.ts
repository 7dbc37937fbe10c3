import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { open } from '../../src/index.ts';

/** Splits on spaces and quotes, which is enough for these two logs and shares nothing with the product's reader. */
function parse(line) {
  const [before, request, after] = line.split('"');
  const [ip, , , stamp, offset] = before.split(' ');
  const at = Date.parse(`${stamp.slice(1).replace(':', ' ').replaceAll('/', ' ')} ${offset.slice(0, -1)}`);
  const hour = new Date(at - (at % 3_600_000)).toISOString();
  return { ip, at, hour, path: request.split(' ')[1], status: Number(after.split(' ')[1]) };
}

function tally(hits, field) {
  const counts = new Map();
  for (const hit of hits) counts.set(hit[field], (counts.get(hit[field]) ?? 0) + 1);
  return counts;
}

test.each([
  ['apache-combined-2015.log', 1753],
  ['nasa-common-1995-08-01.log', 1656],
])('the web example counts %s as a plain script does', async (file, clients) => {
  const log = resolve(process.env.FRESHET_SAMPLES, 'weblogs', file);
  const hits = readFileSync(log, 'utf8').trimEnd().split('\n').map(parse);
  const data = mkdtempSync(join(tmpdir(), 'freshet-web-'));
  const freshet = await open('examples/web', { data, env: { ACCESS_LOG: log } });
  onTestFinished(async () => {
    await freshet.close();
    rmSync(data, { recursive: true });
  });
  const rows = async (view) => (await freshet.read(view, { limit: hits.length })).rows;
  const counts = async (view, column) => new Map((await rows(view)).map((row) => [row[column], row.hits]));

  // Each line is a row: one that lacks its closing quote, and those out of order, too.
  expect(await freshet.runOnce()).toMatchObject({ rows: hits.length, rejected: 0 });
  expect(await rows('freshet.rejects')).toEqual([]);
  expect(tally(hits, 'ip').size).toBe(clients);
  expect(await rows('totals')).toMatchObject([{ hits: hits.length, clients }]);
  expect(await counts('hits_per_hour', 'window_start')).toEqual(tally(hits, 'hour'));
  expect(await counts('hits_per_status', 'status')).toEqual(tally(hits, 'status'));
  expect(await counts('hits_per_path', 'path')).toEqual(tally(hits, 'path'));
});
