import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import simulator from '../../examples/metrics/simulator/main.ts';
import { linesBetween } from '../../examples/metrics/simulator/schedule.ts';
import { eventually } from '../cli/binary.ts';
import { folder } from '../cli/folder.ts';
import { simulated } from './stage.ts';

test("the simulator's lines do not depend on the pieces in which they are taken", () => {
  const [start, middle, end] = [0, 61_500, 200_000].map((ms) => Date.parse('2026-03-02T12:00Z') + ms);
  expect([...linesBetween(start, middle), ...linesBetween(middle, end)]).toEqual(linesBetween(start, end));
});

test("the simulator and the job log over GELF UDP, and Freshet's own counters follow", async () => {
  const { client, env } = await simulated('metrics', simulator);
  const started = new Date().toISOString();
  expect((await client.rows('queries/runs')).filter(({ state }) => state === 'DONE').length).toBeGreaterThan(13);

  const input = join(folder({ 'words.txt': 'foo bar, foo.\nfood Foo foo\n\nbaz' }), 'words.txt');
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ['examples/metrics/job/main.ts', input], {
    env: { ...process.env, ...env },
  });
  expect(stdout).toBe('foo\nfoo\nfoo\n');
  const [uuid] = stderr.match(/[\da-f-]{36}/);
  await eventually(async () => {
    expect(await client.rows('queries/runs')).toContainEqual(
      expect.objectContaining({ uuid, state: 'DONE', foo: 3, nonfoo: 4 }),
    );
    const counters = await client.rows('queries/counters');
    expect(counters.some((row) => row.uuid !== uuid && row.timestamp > started)).toBe(true);
  });

  await eventually(async () => {
    const own = (await client.rows('views/freshet.metrics')).filter(({ name }) => name === 'logs');
    expect(own.some(({ rows_per_second, step_ms, lag_ms }) => rows_per_second > 0 && step_ms > 0 && lag_ms > 0)).toBe(
      true,
    );
    expect(own.at(-1)).toMatchObject({ rejected: 0, late: expect.any(Number), lost: 0 });
  });
});
