import { expect, test } from 'vitest';
import { trendOf } from '../../web/src/panels/trend.ts';

const minute = 60_000;
const minutes = (count) => ({ months: 0, days: 0, ms: count * minute });

/** `amounts` maps a window's first minute to its amount. */
function trend(amounts, now, { size = 1, additive = true } = {}) {
  const rows = Object.entries(amounts).map(([start, n]) => ({ start: new Date(start * minute).toISOString(), n }));
  const relation = { window: { slide: minutes(1), size: minutes(size), start: 'start' } };
  const { points, partial } = trendOf(
    rows.reverse(),
    { name: 'n', additive },
    { name: 'start' },
    relation,
    now * minute,
  );
  return { ...Object.fromEntries(points.map(({ at, value }) => [at / minute, value])), partial };
}

test('windows without rows are zero for a count and a gap for an average, up to the present', () => {
  expect(trend({ 0: 5, 4: 7 }, 8.5)).toEqual({ 0: 5, 1: 0, 3: 0, 4: 7, 5: 0, 7: 0, partial: false });
  expect(trend({ 0: 5, 2: 7 }, 4.5, { additive: false })).toEqual({ 0: 5, 1: null, 2: 7, 3: null, partial: false });
});

test('the count of an open window is partial', () => {
  expect(trend({ 0: 5, 1: 1 }, 1.1)).toEqual({ 0: 5, 1: 1, partial: true });
});

test('of sliding windows, the last is the one that ends next', () => {
  expect(trend({ 0: 9, 1: 8, 2: 5, 3: 1 }, 3.5, { size: 3 })).toEqual({ 0: 9, 1: 8, partial: false });
});
