import { describe, expect, test } from 'vitest';
import { Palette } from '../../web/src/charts/palette.ts';
import { fillWindows, plot } from '../../web/src/charts/series.ts';
import { groupWindows } from '../../web/src/charts/windows.ts';
import { RowSet } from '../../web/src/live/rows.ts';

const time = (name) => ({ name, type: 'TIMESTAMP WITH TIME ZONE' });
const period = { start: time('start'), end: time('end') };
const count = { name: 'value', type: 'BIGINT' };
const average = { name: 'value', type: 'DOUBLE' };
const iso = (seconds) => new Date(seconds * 1000).toISOString();
const row = (start, size, value, name = 'a') => ({ start: iso(start), end: iso(start + size), value, name });

function draw(rows, measure, { cut = false, closedUntil = 0 } = {}) {
  const windows = fillWindows(groupWindows(rows.toReversed(), period, cut, closedUntil * 1000), closedUntil * 1000);
  const { series, omitted } = plot(windows, measure, ({ name }) => name);
  const values = Object.fromEntries(series.map(({ name, values }) => [name, values]));
  return { starts: windows.map(({ start }) => start / 1000), values, omitted };
}

describe('a window with no rows', () => {
  const rows = [row(0, 10, 3), row(0, 10, 1, 'b'), row(30, 10, 5)];

  test('is zero for a count', () => {
    expect(draw(rows, count)).toMatchObject({ starts: [0, 10, 20, 30], values: { a: [3, 0, 0, 5], b: [1, 0, 0, 0] } });
  });

  test('is a gap for an average', () => {
    expect(draw(rows, average).values).toEqual({ a: [3, null, null, 5], b: [1, null, null, null] });
  });

  test('follows the last row once it has closed', () => {
    expect(draw(rows, count, { closedUntil: 65 }).values.a).toEqual([3, 0, 0, 5, 0, 0]);
  });

  test('is not invented between months or days of unequal length', () => {
    const calendar = (...edges) => edges.slice(1).map((end, at) => ({ start: edges[at], end, value: 1, name: 'a' }));
    const months = calendar('2026-01-01', '2026-02-01', '2026-03-01', '2026-04-01');
    const days = calendar('2026-03-27T23:00Z', '2026-03-28T23:00Z', '2026-03-29T22:00Z', '2026-03-30T22:00Z');
    expect(draw(months, count).values.a).toEqual([1, 1, 1]);
    expect(draw(days, count).values.a).toEqual([1, 1, 1]);
  });

  test('is filled in for the newest stretch only', () => {
    const apart = [row(0, 1, 7), row(1e9, 1, 2)];
    expect(draw(apart, count).values.a).toEqual([0, 2]);
    expect(draw(apart, count, { closedUntil: 1e9 }).values.a).toEqual([...Array(179).fill(0), 2]);
  });
});

test('the oldest window is left out when the row limit may have cut it', () => {
  expect(draw([row(0, 10, 1), row(10, 10, 2), row(20, 10, 3)], count, { cut: true }).starts).toEqual([10, 20]);
});

describe('sliding windows', () => {
  // One row in each of the slides that start at 0, 10 and 20.
  const rows = [1, 2, 3, 2, 1].map((value, at) => row(at * 10 - 20, 30, value));

  test('end with the one that holds the newest slide and all before it', () => {
    expect(draw(rows, count)).toMatchObject({ starts: [-20, -10, 0], values: { a: [1, 2, 3] } });
  });

  test('drain as they close', () => {
    expect(draw(rows, count, { closedUntil: 40 }).values.a).toEqual([1, 2, 3, 2]);
    expect(draw(rows, count, { closedUntil: 70 }).values.a).toEqual([1, 2, 3, 2, 1, 0, 0]);
  });
});

test('small categories are summed for a count, and left out for an average', () => {
  const rows = [...'abcdefghij'].map((name, at) => row(0, 10, 10 - at, name));
  expect(draw(rows, count).values).toMatchObject({ g: [4], '3 others': [6] });
  expect(draw(rows, average).omitted).toBe(2);
});

test('a series keeps its colour when others come and go', () => {
  const palette = new Palette();
  const assign = (names) => palette.assign([...names].map((name) => ({ name, values: [] })));
  const [, c] = assign('bc');
  const later = assign('acd');
  expect(later[1]).toBe(c);
  expect(new Set(later).size).toBe(3);
});

test('changes replace and remove rows by key, and rows sort by their types', () => {
  const rows = new RowSet([{ name: 'name', type: 'VARCHAR' }, count], ['name'], ['-value']);
  const values = { a: 1, b: 9, c: '10000000000000000000', d: null, e: 9, f: 2 };
  rows.apply(Object.entries(values).map(([name, value]) => ({ name, value })));
  rows.apply([{ name: 'a', value: 10 }], [{ name: 'f' }]);
  expect(rows.sorted().map(({ name }) => name)).toEqual([...'cabed']);
});

test('rows with hidden ids stay newest first', () => {
  const rows = new RowSet([], ['_id'], ['-_id']);
  rows.apply([{ _id: 'x' }, { _id: 'z' }]);
  rows.apply([{ _id: 'y' }, { _id: 'a' }], [{ _id: 'z' }]);
  expect(rows.sorted().map(({ _id }) => _id)).toEqual([...'yax']);
});
