// Random histories of changes, closings, retention, edits, restarts and failures, against a model of the target.
import { describe, expect, test, vi } from 'vitest';
import { startReceiver } from './receiver.ts';
import { signal, TableFeed } from './table-feed.ts';

const faults = vi.hoisted(() => ({ before: async () => {} }));
vi.mock('../../src/storage/durable.ts', async (original) => {
  const real = await original();
  const interrupted =
    (step) =>
    async (...values) => {
      await faults.before();
      await step(...values);
      await faults.before();
    };
  return { ...real, replaceFile: interrupted(real.replaceFile), publishFile: interrupted(real.publishFile) };
});

const firstSeed = Number(process.env.FRESHET_SEED ?? 1);
const runs = Number(process.env.FRESHET_RUNS ?? 1);
const steps = 10;

function randomIntegers(seed) {
  let state = seed * 2654435761;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** Changes a feed as the engine might, and knows what a target should hold. */
class World {
  live = new Map();
  expired = new Map();
  now = 0;

  constructor(feed, random) {
    Object.assign(this, { feed, random });
    if (feed.axis === 'window') feed.closedThrough = -Infinity;
  }

  async write() {
    const { feed, random } = this;
    const rows = new Map();
    for (let count = random(9); count > 0; count--) {
      const late = random(4) ? 0 : random(6);
      const at = {
        arrival: () => ++this.now,
        event: () => ++this.now - late * 3,
        window: () => this.now + 2 - late - random(2),
        none: () => 0,
      }[feed.axis]();
      const k = ['arrival', 'event'].includes(feed.axis) ? at : at * 100 + random(feed.axis === 'none' ? 12 : 3);
      if (at > feed.expiredThrough) rows.set(k, { k, part: ['a', 'b/c', null][random(3)], v: random(3), at });
    }
    if (rows.size === 0) return;
    await feed.change(`DELETE FROM t WHERE k IN (${[...rows.keys()]})`);
    const values = [...rows.values()].map(
      ({ k, part, v, at }) => `(${k}, ${part && `'${part}'`}, ${v}, 'id${k}', ${at})`,
    );
    await feed.change(`INSERT INTO t VALUES ${values}`);
    for (const [k, row] of rows) this.live.set(k, row);
  }

  async remove(how) {
    const keys = [...this.live.keys()].filter(() => !this.random(5));
    if (keys.length === 0) return;
    for (const k of keys) this.live.delete(k);
    await this.feed[how](`DELETE FROM t WHERE k IN (${keys})`);
  }

  advance() {
    if (this.feed.axis !== 'window') return;
    this.now += this.random(3);
    this.feed.closedThrough = this.now;
  }

  /** Only right after a sync, since retention waits for sinks. */
  async expire(deliveredThrough) {
    const { feed, random } = this;
    if (!feed.expires) return;
    const limit = deliveredThrough - 1 - random(4);
    const rows = [...this.live.values()].filter(({ at }) => at <= limit);
    await feed.expireThrough(limit);
    for (const row of rows) {
      this.expired.set(row.k, row);
      this.live.delete(row.k);
    }
  }

  expected(emit) {
    return [...new Map([...this.expired, ...this.live]).values()]
      .filter(({ at }) => emit !== 'closed' || at <= this.feed.closedThrough)
      .map(({ k, part, v }) => ({ k, part, v }))
      .sort((a, b) => a.k - b.k);
  }
}

async function lakeTarget(feed, options) {
  return {
    options: { path: 'lake', file_rows: 4, ...options },
    rows: () => feed.lake(),
    async atAnyMoment() {
      const keys = (await feed.lake()).map(({ k }) => k);
      expect(keys).toEqual([...new Set(keys)]);
    },
  };
}

async function webhookTarget() {
  const receiver = await startReceiver();
  const store = new Map();
  const seen = new Map();
  return {
    options: { url: receiver.url },
    atAnyMoment() {},
    rows() {
      for (const body of receiver.accepted.splice(0)) {
        const { id, upsert, remove } = JSON.parse(body);
        expect(body).toBe(seen.get(id) ?? body);
        if (seen.has(id)) continue;
        seen.set(id, body);
        for (const { k } of remove) expect(store.delete(k), `removal of ${k}`).toBe(true);
        for (const row of upsert) {
          expect(row, 'an upsert that changes nothing').not.toEqual(store.get(row.k));
          store.set(row.k, row);
        }
      }
      return [...store.values()].sort((a, b) => a.k - b.k);
    },
  };
}

const targets = [
  ['lake', 'plain', (feed) => lakeTarget(feed)],
  ['lake', 'partitioned', (feed) => lakeTarget(feed, { partition_by: 'part' })],
  ['webhook', 'plain', webhookTarget],
];
const feeds = [
  ['arrival', 'changes', false],
  ['arrival', 'changes', true],
  ['window', 'changes', false],
  ['window', 'changes', true],
  ['window', 'closed', true],
  ['none', 'changes', false],
  ['event', 'changes', true],
];

describe.each(targets)('a %s, %s', (connector, variant, createTarget) => {
  const cases = feeds.flatMap((shape, index) =>
    Array.from({ length: runs }, (_, run) => [...shape, firstSeed + run * 100 + index + variant.length]),
  );
  test.each(cases)('follows axis %s, emit %s, retention %s, seed %i', async (axis, emit, expires, seed) => {
    const random = randomIntegers(seed);
    const feed = await TableFeed.create('k INTEGER, part VARCHAR, v INTEGER', { axis, key: ['k'], expires });
    const world = new World(feed, random);
    const target = await createTarget(feed);
    const open = () => {
      faults.before = async () => {};
      return feed.open(connector, target.options, { emit });
    };
    let sink = await open();
    for (let step = 0; step < steps; step++) {
      await world.write();
      world.advance();
      if (!random(4)) await world.remove('edit');
      else if (axis !== 'arrival') await world.remove('change');

      let countdown = random(2) ? random(8) : Infinity;
      faults.before = async () => {
        await target.atAnyMoment();
        if (countdown-- === 0) throw new Error('cut off');
      };
      const failure = await sink.sync(signal).catch((error) => error);
      if (failure) expect(failure.message).toBe('cut off');
      faults.before = async () => {};
      if (!random(failure ? 2 : 5)) sink = await open();
      if (failure && random(2)) continue;
      await sink.sync(signal);
      expect(await target.rows(), `step ${step}`).toEqual(world.expected(emit));
      await world.expire(sink.deliveredThrough);
    }
    expect(feed.warnings).toEqual([]);
  });
});
