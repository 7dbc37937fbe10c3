import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { FreshetError } from '../../src/error.ts';
import { Host, jsonLines, range, temporaryFolder, until } from './host.ts';

function rig(path, settings = {}, options = {}) {
  const host = new Host('file', { path, ...options }, { format: { format: 'json' }, ...settings });
  const at = (name) => join(host.directory, name);
  // Times that are old and rising: the files have stood still, and their order is certain.
  let time = Date.now() / 1000 - 1000;
  const age = (name) => fs.utimesSync(at(name), ++time, time);
  const put = (write) => (name, data) => {
    fs.mkdirSync(dirname(at(name)), { recursive: true });
    write(at(name), data);
    age(name);
  };
  const write = put(fs.writeFileSync);
  const files = {
    at,
    write,
    append: put(fs.appendFileSync),
    rename: (from, to) => fs.renameSync(at(from), at(to)),
    remove: (name) => fs.rmSync(at(name)),
    copyTruncate(from, to) {
      write(to, fs.readFileSync(at(from)));
      write(from, '');
    },
    compress(name) {
      const { mtime } = fs.statSync(at(name));
      write(`${name}.gz`, gzipSync(fs.readFileSync(at(name))));
      fs.utimesSync(at(`${name}.gz`), mtime, mtime);
      files.remove(name);
    },
  };
  return { host, ...files };
}

test('a glob is read oldest first, gzip too, and new files in new folders are found', async () => {
  const { host, write, at } = rig('logs/**/*.jsonl*');
  write('logs/b.jsonl.gz', gzipSync(jsonLines(1, 3)));
  write('logs/a (1).jsonl', jsonLines(4, 5));
  write('logs/other.txt', jsonLines(99));
  await host.start();
  await host.has(range(1, 5));
  const total = fs.statSync(at('logs/b.jsonl.gz')).size + 16;
  await until(() => expect(host.status).toMatchObject({ bytesRead: total, bytesTotal: total, caughtUp: true }));
  write('logs/deep/c.jsonl', jsonLines(6));
  await host.has(range(1, 6));
  expect(host.batches.map(({ origin }) => origin)).toEqual([
    'logs/b.jsonl.gz',
    'logs/a (1).jsonl',
    'logs/deep/c.jsonl',
  ]);
});

test.each(['big.jsonl', 'big.jsonl.gz'])(
  '%s comes whole through reused buffers and a failed delivery',
  async (name) => {
    const { host, write } = rig(name);
    const text = range(1, 7000)
      .map((n) => `{"n":${n},"pad":"${'x'.repeat(10_000)}"}\n`)
      .join('');
    write(name, name.endsWith('gz') ? gzipSync(text, { level: 1 }) : text);
    let calls = 0;
    host.before = async () => {
      await setTimeout(20);
      if (++calls === 2) throw new Error('no space');
    };
    await host.once();
    expect(host.batches.length).toBeGreaterThan(2);
    expect(host.batches.map((batch) => batch.text).join('') === text).toBe(true);
  },
);

describe('a last line without a newline', () => {
  test('is held until it is finished', async () => {
    const { host, write, append } = rig('a.jsonl');
    write('a.jsonl', '{"n":1}\n{"n":');
    await host.start();
    await until(() => expect(host.status.caughtUp).toBe(true));
    expect(host.lines).toEqual(['{"n":1}']);
    append('a.jsonl', '2}\n{"n":3}');
    await host.has([1, 2, 3]);
  });

  test('is read by a single run once the file stands still', async () => {
    const { host, at } = rig('a.txt', { format: {}, columns: { line: 'VARCHAR' } });
    fs.writeFileSync(at('a.txt'), 'one\ntwo');
    await host.once();
    await host.once();
    expect(host.lines).toEqual(['one', 'two']);
  });

  test('is left by a single run while the file grows', async () => {
    const { host, at, append } = rig('a.jsonl');
    fs.writeFileSync(at('a.jsonl'), '{"n":1}\n{"n":');
    const writer = setInterval(() => fs.appendFileSync(at('a.jsonl'), ' '), 20);
    await host.once().finally(() => clearInterval(writer));
    expect(host.lines).toEqual(['{"n":1}']);
    append('a.jsonl', '2}');
    await host.once();
    await host.has([1, 2]);
  });
});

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

describe('trouble', () => {
  const refuse = async (text) => {
    if (text?.includes('bad')) throw new FreshetError('invalid', 'no declared column');
  };

  test('an unreadable file is shown and tried once, the others flow, and it is read when mended', async () => {
    const { host, write, append } = rig('*');
    let refusals = 0;
    host.before = (text) => {
      if (text?.includes('bad')) refusals += 1;
      return refuse(text);
    };
    write('a', jsonLines(1));
    write('b', '{"bad":1}\n');
    write('c', jsonLines(2));
    await host.start();
    await host.has([1, 2]);
    await until(() => expect(host.status.error).toBe("Cannot read 'b': no declared column"));
    append('c', jsonLines(3));
    await host.has([1, 2, 3]);
    expect(refusals).toBe(1);
    write('b', jsonLines(4));
    await host.has([1, 2, 3, 4]);
    await until(() => expect(host.status.error).toBeUndefined());
  });

  test('a single run reads what it can, then fails for a cut-off gzip file', async () => {
    const { host, write } = rig('*');
    const whole = gzipSync(jsonLines(2, 500));
    write('a.gz', whole.subarray(0, 200));
    write('b', jsonLines(1));
    await expect(host.once()).rejects.toThrow(/'a.gz' as gzip: unexpected end/);
    write('a.gz', whole);
    await host.once();
    await host.has(range(1, 500));
  });

  test('a path that matches nothing fails a single run, and is otherwise waited for', async () => {
    const { host, write } = rig('later/*.jsonl');
    await expect(host.once()).rejects.toThrow("No file matches 'later/*.jsonl'");
    await host.start();
    await until(() => expect(host.status.error).toMatch(/No file matches/));
    write('later/a.jsonl', jsonLines(1));
    await host.has([1]);
  });

  test('an ending that tells no format asks for one', async () => {
    const { host, write } = rig('a.log', { format: {} });
    write('a.log', 'x\n');
    await expect(host.once()).rejects.toMatchObject({ hint: expect.stringContaining("Set 'format'") });
  });

  test('a path from the environment is in no position, origin or error', async () => {
    const { host, write } = rig('hunter2/*', { secret: 'hunter2/*' });
    host.before = refuse;
    write('hunter2/a', jsonLines(1));
    write('hunter2/b', '{"bad":1}\n');
    const error = await host.once().catch(({ message }) => message);
    expect(error).toContain("'b'");
    expect(JSON.stringify([error, host.position, host.batches, host.logged])).not.toContain('hunter2');
  });
});

test('a mirror gets the whole file at each change, and nothing from an empty or missing one', async () => {
  const { host, write, remove } = rig('t.csv', { kind: 'table', format: {} }, { mirror: true });
  const delivered = (...texts) => until(() => expect(host.batches.map(({ text }) => text)).toEqual(texts));
  write('t.csv', 'n\n1\n2\n');
  await host.once();
  await host.start();
  await until(() => expect(host.status.caughtUp).toBe(true));
  write('t.csv', '');
  await until(() => expect(host.status.error).toMatch(/empty/));
  remove('t.csv');
  await until(() => expect(host.status.error).toMatch(/No file/));
  write('t.csv', 'n\n2');
  await delivered('n\n1\n2\n', 'n\n2');
});
