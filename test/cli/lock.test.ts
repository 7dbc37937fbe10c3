import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { lockDirectory } from '../../src/control/lock.ts';
import { folder } from './folder.ts';

/** A process that tries the lock when told to, says how that went, and stays. */
async function rival(directory) {
  const script = `
    const { lockDirectory } = await import(${JSON.stringify(new URL('../../src/control/lock.ts', import.meta.url))});
    process.on('message', async () => {
      globalThis.lock = await lockDirectory(process.argv[1]).catch((error) => error);
      process.send(lock.fault ?? 'owner');
    });
    process.send('ready');`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', script, directory], {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child, 'message');
  return {
    child,
    async attempt() {
      child.send('go');
      return (await once(child, 'message'))[0];
    },
  };
}

test('refuses a second owner in the same process, under any name, until the first lets go', async () => {
  const root = folder();
  const lock = await lockDirectory(join(root, 'data'));
  symlinkSync(join(root, 'data'), join(root, 'alias'));
  await expect(lockDirectory(join(root, 'alias'))).rejects.toMatchObject({ fault: 'conflict' });
  expect(await (await rival(join(root, 'data'))).attempt()).toBe('conflict');
  await lock.release();
  await (await lockDirectory(join(root, 'alias'))).release();
});

test('one of several starters wins, and its lock ends with kill -9', async () => {
  const directory = folder();
  const rivals = await Promise.all([1, 2, 3].map(() => rival(directory)));
  const outcomes = await Promise.all(rivals.map((one) => one.attempt()));
  expect(outcomes.toSorted()).toEqual(['conflict', 'conflict', 'owner']);

  const { child } = rivals[outcomes.indexOf('owner')];
  await expect(lockDirectory(directory)).rejects.toThrow(`in use by process ${child.pid}`);
  child.kill('SIGKILL');
  await once(child, 'exit');
  await (await lockDirectory(directory)).release();
  expect(readdirSync(directory)).toEqual(['lock']);
});

test.each(['scratch', 'control'])("a folder with a %s of somebody's own is refused untouched", async (name) => {
  const directory = folder({ [`${name}/notes.txt`]: 'mine' });
  await expect(lockDirectory(directory)).rejects.toThrow(`its "${name}" would be replaced`);
  expect(readdirSync(directory)).toEqual([name]);
  expect(readFileSync(join(directory, name, 'notes.txt'), 'utf8')).toBe('mine');
});

test('a file is refused as a data directory', async () => {
  await expect(lockDirectory(join(folder({ data: '' }), 'data'))).rejects.toThrow(/data directory ".*": it is a file$/);
});
