import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { PackedRows, PackedStore } from '../../web/src/live/packed.ts';

const values = [null, 0, -1.5, 7, '', '9007199254740993', false, { a: [1] }];
const rowOf = (id, value) => JSON.parse(`{"id":${id},"value":${JSON.stringify(value)},"__proto__":"text"}`);

test('a store holds what a Map does, with few rows and with many', async () => {
  const step = fc.tuple(fc.nat(30_000), fc.constantFrom(...values, 'delete'));
  const steps = await fc.sample(fc.noBias(step), { seed: 1, numRuns: 5000 });
  const [store, map] = [new PackedStore(), new Map()];
  for (const count of [100, 25_000, 10]) {
    for (const rows of [store, map]) {
      rows.clear();
      for (let id = 0; id < count; id++) rows.set(id, rowOf(id, id / 4));
      for (const [id, value] of steps) {
        if (value === 'delete') rows.delete(id % (count + 500));
        else rows.set(id % (count + 500), rowOf(id, value));
      }
    }
    expect(store.size).toBe(map.size);
    expect(JSON.stringify(store.values())).toBe(JSON.stringify([...map.values()]));
  }
});

test('a packed row stays the same object until it changes', () => {
  const rows = new PackedRows();
  for (let id = 0; id < 25_000; id++) rows.set(id, { id });
  const row = rows.at(5);
  rows.set(6, { id: -6 });
  expect(rows.at(5)).toBe(row);
  rows.set(5, rows.pop());
  expect([rows.at(5), rows.length]).toEqual([{ id: 24_999 }, 24_999]);
});
