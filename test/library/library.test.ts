import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FreshetError, open, serve, watch } from '../../src/index.ts';
import { eventually } from '../cli/binary.ts';
import { expectExampleToRun } from './example.ts';

function folder() {
  const directory = mkdtempSync(join(tmpdir(), 'freshet-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return directory;
}

async function opened() {
  const directory = folder();
  writeFileSync(
    join(directory, 'pipeline.sql'),
    `CREATE TABLE stock (item VARCHAR PRIMARY KEY, count VARCHAR);
     CREATE VIEW left_over AS SELECT item, max(count::INTEGER) AS n FROM stock GROUP BY item HAVING n > 0;`,
  );
  const freshet = await open(directory);
  onTestFinished(() => freshet.close());
  return freshet;
}

test('the example in the docs prints what they say, and exits', async () => {
  const directory = folder();
  mkdirSync(join(directory, 'node_modules'));
  symlinkSync(resolve(import.meta.dirname, '../..'), join(directory, 'node_modules/freshet-sql'));
  await expectExampleToRun(directory);
});

test('watch gives rows, changes and errors, and outlasts a handler that throws', async () => {
  const freshet = await opened();
  const set = (counts) =>
    freshet.push(
      'stock',
      Object.entries(counts).map(([item, count]) => ({ item, count })),
    );
  const [changes, errors] = [[], []];
  let rows;
  await set({ a: 1, b: 2 });
  await watch(freshet, 'left_over', {
    order: ['-n'],
    onChange: (change) => void changes.push(change),
    onRows(all) {
      rows = all.map(({ item }) => item);
      if (changes.length === 1) throw new Error('mine');
    },
    onError: (error) => errors.push(error),
  });
  expect([rows, changes[0].reset, errors]).toEqual([['b', 'a'], true, [new Error('mine')]]);

  await set({ a: 0, c: 3 });
  await eventually(() => expect(rows).toEqual(['c', 'b']));
  expect(changes[1]).toEqual({ upsert: [{ item: 'c', n: 3 }], remove: [{ item: 'a' }], reset: false });

  await set({ b: 'many' });
  await eventually(() => expect(errors[1]).toBeInstanceOf(FreshetError));
  expect(errors[1].message).toContain('many');
});

test('serve takes tokens, a base path and origins, and refuses what the command refuses', async () => {
  const freshet = await opened();
  const [token, origin] = ['a-token-that-is-long-enough', 'https://app.example.com'];
  const env = { FRESHET_TOKEN: token };
  const server = await serve(freshet, { port: 0, env, basePath: 'shop', allowOrigins: [`${origin}/`] });
  onTestFinished(() => server.close());
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/shop\/$/);
  const view = `${server.url}api/v1/views/left_over`;
  expect((await fetch(view)).status).toBe(401);
  const { status, headers } = await fetch(view, { headers: { authorization: `Bearer ${token}`, origin } });
  expect([status, headers.get('access-control-allow-origin')]).toEqual([200, origin]);
  expect(await (await fetch(server.url)).text()).toContain('<script');

  for (const options of [{ host: '0.0.0.0' }, { basePath: '/../' }, { allowOrigins: ['*'] }])
    await expect(serve(freshet, { port: 0, env: {}, ...options })).rejects.toMatchObject({ fault: 'usage' });
});
