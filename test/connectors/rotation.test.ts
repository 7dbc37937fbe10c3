import * as fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { rig } from './files.ts';
import { jsonLines, range, temporaryFolder, until } from './host.ts';

describe.each(['app.log', 'app.log*'])("rotation under path = '%s'", (path) => {
  const cases = ['rename', 'copyTruncate'].flatMap((how) => ['up', 'down'].map((state) => [how, state]));
  test.each(cases)('by %s while %s, with compression', async (how, state) => {
    const files = rig(path);
    const { host, append, compress } = files;
    const catchUp = async (last) => {
      if (state === 'down') await host.once();
      await until(() => expect(host.rows.map(({ n }) => n).sort((a, b) => a - b)).toEqual(range(1, last)));
    };
    append('app.log', jsonLines(1, 3));
    if (state === 'up') await host.start();
    await catchUp(3);
    append('app.log', jsonLines(4, 5));
    files[how]('app.log', 'app.log.1');
    append('app.log', jsonLines(6, 12));
    await catchUp(12);
    // Two rotations go by unseen, and the unread end of the first is only in its compressed copy.
    append('app.log', jsonLines(13));
    files.rename('app.log.1', 'app.log.3');
    compress('app.log.3');
    files[how]('app.log', 'app.log.2');
    compress('app.log.2');
    append('app.log', jsonLines(14, 15));
    files[how]('app.log', 'app.log.1');
    append('app.log', jsonLines(16));
    await catchUp(16);
    await host.stop();
    await host.once();
    await catchUp(16);
  });

  test('a writer may go on in the renamed file', async () => {
    const { host, append, rename } = rig(path);
    append('app.log', jsonLines(1));
    await host.start();
    await host.has([1]);
    rename('app.log', 'app.log.1');
    append('app.log', jsonLines(2));
    await host.has([1, 2]);
    append('app.log.1', jsonLines(3));
    await host.has([1, 2, 3]);
  });

  test('lines that were read between the copy and the truncation do not make the copy new', async () => {
    const { host, write, append, at } = rig(path);
    write('app.log', jsonLines(1, 100));
    write('elsewhere/copy', jsonLines(1, 100));
    append('app.log', jsonLines(101));
    await host.once();
    fs.renameSync(at('elsewhere/copy'), at('app.log.1'));
    write('app.log', jsonLines(102));
    await host.once();
    await host.has(range(1, 102));
  });

  test('a file that was empty when last seen is not missed', async () => {
    const { host, append, copyTruncate } = rig(path);
    append('app.log', '');
    await host.once();
    append('app.log', jsonLines(1, 2));
    copyTruncate('app.log', 'app.log.1');
    await host.once();
    await host.has([1, 2]);
  });
});

test('old rotations that the path does not match are left alone', async () => {
  const { host, write, rename } = rig('app.log');
  write('app.log.2.gz', 'not gzip');
  write('app.log.1', jsonLines(99));
  write('app.log', jsonLines(1));
  await host.once();
  rename('app.log', 'kept');
  write('app.log', jsonLines(2));
  await host.once();
  await host.has([1, 2]);
});

test.each(['app-2026-01-0#.log', 'app.2026-01-01.#.log', 'app-2026010#.log', 'app.log-2026010#'])(
  'whole files that were rotated unseen to %s are read',
  async (name) => {
    const { host, write, rename, compress, at } = rig('app.log');
    write('app.log', jsonLines(1));
    fs.utimesSync(at('app.log'), 1000, 1000);
    await host.once();
    for (const n of [1, 2, 3]) {
      rename('app.log', name.replace('#', n));
      write('app.log', jsonLines(n + 1));
    }
    compress(name.replace('#', 2));
    write('app-2.log', jsonLines(99));
    await host.once();
    expect(host.rows.map(({ n }) => n).sort()).toEqual([1, 2, 3, 4]);
  },
);

test('a dated file beside one that was not rotated is left alone', async () => {
  const { host, write, at } = rig('app.log');
  write('app.log', jsonLines(1));
  fs.utimesSync(at('app.log'), 1000, 1000);
  await host.once();
  write('app-2026-01-01.log', jsonLines(99));
  await host.once();
  await host.has([1]);
});

test('zeros that a writer leaves after a truncation are skipped', async () => {
  const { host, write } = rig('app.log');
  write('app.log', jsonLines(1, 2));
  await host.once();
  write('app.log', '\0'.repeat(16) + jsonLines(3));
  await host.once();
  await host.has([1, 2, 3]);
});

describe('copies and look-alikes', () => {
  test('a copy is skipped while its original is there, also a partial or compressed one', async () => {
    const { host, write } = rig('*');
    write('app.log', jsonLines(1, 9));
    write('app.log.1', jsonLines(1, 4));
    write('archive.gz', gzipSync(jsonLines(1, 9)));
    await host.once();
    await host.once();
    await host.has(range(1, 9));
  });

  test.each([false, true])('files that start or end alike differ (the first deleted: %s)', async (deleted) => {
    const { host, write, remove } = rig('*');
    const shared = jsonLines(1, 9000);
    const texts = [shared + jsonLines(1) + shared, shared + jsonLines(2) + shared, shared + jsonLines(3)];
    for (const [index, text] of texts.entries()) {
      write(`day.${index}.jsonl`, text);
      await host.once();
      if (deleted) remove(`day.${index}.jsonl`);
    }
    expect(host.batches.map(({ text }) => text).join('') === texts.join('')).toBe(true);
  });

  test('small files with unrelated names are each read, even if equal', async () => {
    const { host, write, remove } = rig('*');
    write('order-1.json', jsonLines(1));
    write('order-2.json', jsonLines(1));
    await host.once();
    remove('order-1.json');
    write('order-3.json', jsonLines(1));
    await host.once();
    await host.has([1, 1, 1]);
  });

  test('a look-alike is read from its start once it grows apart', async () => {
    const { host, write, append } = rig('*');
    write('app.log', jsonLines(1, 2));
    write('app.b.log', jsonLines(1));
    await host.once();
    append('app.b.log', jsonLines(3));
    await host.once();
    await host.has([1, 2, 1, 3]);
  });

  test('a project that is copied elsewhere goes on where it was', async () => {
    const { host, write } = rig('*');
    write('a.jsonl', jsonLines(1, 2));
    await host.once();
    host.directory = temporaryFolder();
    write('a.jsonl', jsonLines(1, 3));
    await host.once();
    await host.has([1, 2, 3]);
  });
});
