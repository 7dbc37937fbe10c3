import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, watch, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from './project.ts';
import { startReceiver } from './receiver.ts';

const entry = resolve(import.meta.dirname, '../../src/index.ts');
const rows = 5000;

function runOnce(folder) {
  const script = `const { open } = await import(${JSON.stringify(entry)});
    const freshet = await open(process.argv[1]);
    await freshet.runOnce();
    await freshet.close();`;
  return spawn(process.execPath, ['--input-type=module', '-e', script, folder], {
    stdio: 'inherit',
  });
}

test('after kill -9 in the middle of a delivery, both sinks converge', async () => {
  const receiver = await startReceiver();
  const project = await openProject(`
    CREATE STREAM events (n INTEGER) WITH (connector = 'file', path = 'events.jsonl');
    CREATE VIEW v AS SELECT n, n % 40 AS part FROM events;
    CREATE SINK files FROM v WITH (connector = 'lake', path = 'out', partition_by = 'part');
    CREATE SINK hook FROM v WITH (connector = 'webhook', url = '${receiver.url}');`);
  const { folder } = project;
  await project.freshet.close();
  const all = Array.from({ length: rows }, (_, n) => ({ n }));
  writeFileSync(join(folder, 'events.jsonl'), all.map((row) => `${JSON.stringify(row)}\n`).join(''));
  mkdirSync(join(folder, 'out'), { recursive: true });

  let child = runOnce(folder);
  receiver.answer = () => {
    if (receiver.accepted.length === 2) child.kill('SIGKILL');
    return 200;
  };
  const watcher = watch(join(folder, 'out'), (_, name) => name.startsWith('part=') && child.kill('SIGKILL'));
  expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
  watcher.close();
  let status;
  do {
    child = runOnce(folder);
    [status] = await once(child, 'exit');
  } while (status === null);

  expect(status).toBe(0);
  expect(await project.lake('out', 'n')).toEqual(all);
  const distinct = [...new Set(receiver.accepted)].map((body) => JSON.parse(body));
  expect(distinct.flatMap(({ upsert }) => upsert.map(({ n }) => ({ n })))).toEqual(all);
  expect(receiver.accepted.length).toBeGreaterThan(distinct.length);
});
