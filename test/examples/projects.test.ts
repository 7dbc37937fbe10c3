import { existsSync, readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { freshet } from '../cli/binary.ts';

const examples = fileURLToPath(new URL('../../examples/', import.meta.url));
const names = readdirSync(examples).filter((name) => existsSync(`${examples}${name}/pipeline.sql`));

test('the five systems are examples', () => {
  expect(names).toEqual(expect.arrayContaining(['bikes', 'birds', 'metrics', 'taxi', 'web']));
});

test.each(names)('%s has no mistake or warning without any setting, and its own tests pass', async (name) => {
  expect((await check(examples + name, { env: {} })).diagnostics).toEqual([]);
  const { status, stdout, stderr } = await freshet(examples, 'test', name);
  expect(status, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/^[1-9]\d* passed, 0 failed/m);
});
