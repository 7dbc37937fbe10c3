import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { systemClock } from '../../src/clock.ts';
import { sourceConnectors, sourceSpec } from '../../src/connectors/sources.ts';
import { openProject } from '../delivery/project.ts';
import { Host, range, temporaryFolder, until } from './host.ts';
import { freePort, sendTcp, sendUdp, webServer } from './peers.ts';

const polled = (connector, wrap, format) => async () => {
  const served = [];
  const site = await webServer(() => wrap(served));
  return { connector, options: { url: site.url, every: '10ms' }, format, send: (records) => served.push(...records) };
};

const gelf = (protocol, send, end) => async () => {
  const port = await freePort(protocol);
  const messages = (records) => records.map(({ n }) => JSON.stringify({ _n: n }) + end);
  return { connector: 'gelf', options: { port, protocol }, send: (records) => send(port, messages(records)) };
};

/** Each gives a connector's options, and a way to send it records such as `{"n": 1}`. */
const rigs = {
  async file() {
    const path = join(temporaryFolder(), 'in.jsonl');
    const send = (records) => appendFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
    return { connector: 'file', options: { path }, send };
  },
  poll: polled('poll', (list) => ({ list }), { records: '/list' }),
  gbfs: polled('gbfs', (stations) => ({ data: { stations } })),
  'gelf udp': gelf('udp', sendUdp, ''),
  'gelf tcp': gelf('tcp', sendTcp, '\0'),
};

const numbered = (from, to) => range(from, to).map((n) => ({ n }));

test('every connector has a rig, and strict options that describe themselves', () => {
  expect([...new Set(Object.keys(rigs).map((name) => name.split(' ')[0]))]).toEqual(Object.keys(sourceConnectors));
  for (const { options } of Object.values(sourceConnectors)) {
    for (const option of Object.values(options.shape)) expect(option.description).toMatch(/\.$/);
    expect(options.safeParse({ typo: 1 }).error.issues.map(({ code }) => code)).toContain('unrecognized_keys');
  }
});

test('only a table mirrors, and only one file', () => {
  expect(sourceSpec('poll', {}, 'table').mirror).toBe(true);
  expect(sourceSpec('gbfs', {}, 'stream').mirror).toBe(false);
  expect(sourceSpec('file', { path: 'a.csv', mirror: false }, 'table').mirror).toBe(false);
  expect(() => sourceSpec('file', { path: 'a.csv', mirror: true }, 'stream')).toThrow(/stream cannot mirror/);
  expect(() => sourceSpec('file', { path: '*.csv', mirror: true }, 'table')).toThrow(/not a glob/);
});

describe.each(Object.entries(rigs))('%s', (_, prepare) => {
  async function rig(settings) {
    const { connector, options, format, send } = await prepare();
    return {
      host: new Host(connector, options, { format, ...settings }),
      produce: (...ends) => send(numbered(...ends)),
    };
  }

  test('behind the engine, each record is one row or one reject, across a restart', async () => {
    const { connector, options, format, send } = await prepare();
    const clause = Object.entries({ connector, ...options, ...format }).map(([name, value]) => `${name} = '${value}'`);
    const project = await openProject(`CREATE STREAM events (n INTEGER) WITH (${clause});`, {}, systemClock);
    const stored = (counts) => until(() => expect(project.relation('events')).toMatchObject({ counts }));
    await project.freshet.start();
    await send([{ n: 1 }, { n: 'two' }, { n: 2 }]);
    await stored({ accepted: 2, rejected: 1 });
    await project.restart();
    await send(numbered(3, 4));
    await stored({ accepted: 4, rejected: 1 });
    expect((await project.freshet.read('events', { order: ['_id'] })).rows).toMatchObject(numbered(1, 4));
    expect((await project.freshet.read('freshet.rejects')).rows).toMatchObject([
      { raw: '{"n":"two"}', reason: expect.stringContaining('two') },
    ]);
    await until(() => expect(project.relation('events').source).toMatchObject({ caughtUp: true, error: undefined }));
  });

  test('resumes without loss or repeats, and says when it has caught up', async () => {
    const { host, produce } = await rig();
    for (const round of [0, 1, 2]) {
      await host.start();
      await produce(round * 10 + 1, round * 10 + 10);
      await host.has(range(1, round * 10 + 10));
      await until(() => expect(host.status).toMatchObject({ caughtUp: true, error: undefined }));
      await host.stop();
    }
    await host.once();
    await host.has(range(1, 30));
  });

  test('waits for a slow store', async () => {
    const { host, produce } = await rig();
    let release;
    const held = new Promise((resolve) => {
      release = resolve;
    });
    host.before = () => held;
    await host.start();
    for (const n of range(1, 8)) {
      await produce(n, n);
      await setTimeout(5);
    }
    await until(() => expect(host.attempts).toBeGreaterThan(0));
    const attempts = host.attempts;
    release();
    expect(attempts).toBeLessThanOrEqual(2);
    await host.has(range(1, 8));
    expect(host.mostInFlight).toBeLessThanOrEqual(2);
  });

  test('backs off while the store fails, shows why without secrets, and loses nothing', async () => {
    const pauses = [];
    const errors = new Set();
    const sleep = (ms, signal) => {
      if (!host.status.error) return systemClock.sleep(ms, signal);
      pauses.push(ms);
      errors.add(host.status.error);
      return setTimeout(1);
    };
    const { host, produce } = await rig({ clock: { now: Date.now, sleep }, secret: 'hunter2' });
    await host.start();
    await produce(1, 3);
    await host.has([1, 2, 3]);
    await until(() => expect(host.status).toMatchObject({ caughtUp: true, error: undefined }));
    pauses.length = 0;
    host.before = async () => {
      if (pauses.length < 9) throw new Error('the disk of hunter2 is full');
    };
    await produce(4, 9);
    await host.has(range(1, 9));
    expect(pauses).toEqual([250, 500, 1000, 2000, 4000, 8000, 16_000, 30_000, 30_000]);
    expect([...errors]).toEqual(['the disk of *** is full']);
    expect(host.logged.filter((line) => line.includes('is full'))).toEqual([
      "The source of 'events': the disk of *** is full",
    ]);
    await until(() => expect(host.status).toMatchObject({ caughtUp: true, error: undefined }));
  });
});
