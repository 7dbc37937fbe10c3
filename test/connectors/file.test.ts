import * as fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { FreshetError } from '../../src/error.ts';
import { rig } from './files.ts';
import { jsonLines, range, until } from './host.ts';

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

test("a followed file's last batch is read, though it is short of batch_rows", async () => {
  const { host, write, append } = rig('a.jsonl', { format: { on_violation: 'reject_batch', batch_rows: 3 } });
  write('a.jsonl', jsonLines(1, 5));
  await host.start();
  await host.has(range(1, 5));
  append('a.jsonl', jsonLines(6));
  await host.has(range(1, 6));
  expect(host.batches.map(({ text }) => text.match(/\n/g).length)).toEqual([3, 2, 1]);
});
