import { expect, test } from 'vitest';
import { MarkSet } from '../../web/src/maps/marks.ts';

const field = (name) => ({ name, label: name, type: 'DOUBLE', unit: 'meters' });
const panel = { marks: { kind: 'points', lat: field('lat'), lon: field('lon'), size: field('n') }, color: field('n') };
const row = (n, id) => ({ id, lat: 1, lon: 2, n });
const spread = (count, low, high) => Array.from({ length: count }, (_, at) => low + ((high - low) * at) / (count - 1));

function marksOf(amounts) {
  const marks = new MarkSet(panel, ({ id }) => id);
  marks.apply({ reset: true, upsert: amounts.map(row), remove: [] });
  return marks;
}

test.each([
  ['a few marks', [10, 25, 400], [0, 400]],
  ['an even spread', spread(1000, 0, 80), [0, 80]],
  ['far outliers', [...spread(1000, 0, 80), 5000, 9000, -700], [0, 80]],
  ['far outliers among many marks', [9000, ...spread(20_000, 0, 80)], [0, 80]],
  ['a few negatives', [...spread(44, -1, -0.1), ...spread(1663, 0, 6)], [0, 6]],
  ['a few positives', [...spread(44, 0.1, 1), ...spread(1663, -6, 0)], [-6, 0]],
  ['both signs', spread(100, -20, 40), [-20, 40]],
  ['nearly all zeros', [...spread(999, 0, 0), 8], [0, 8]],
  ['only NULLs', [null, null], undefined],
  ['no marks', [], undefined],
])('the ends of a colour scale for %s', (_, amounts, domain) => {
  expect(marksOf(amounts).amounts).toEqual(domain);
});

test('the extremes follow marks that change, go, and lose their place or their amount', () => {
  const marks = marksOf([]);
  const amounts = new Map();
  let seed = 1;
  const random = (below) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  for (let step = 0; step < 2000; step++) {
    const [id, n, fate] = [random(6), random(9) - 3, random(8)];
    const changed = { ...row(fate === 0 ? null : n, id), ...(fate === 1 && { lat: null }) };
    const reset = step % 97 === 0;
    marks.apply({ reset, upsert: fate === 2 ? [] : [changed], remove: fate === 2 ? [changed] : [] });
    if (reset) amounts.clear();
    if (fate > 2) amounts.set(id, n);
    else amounts.delete(id);
    expect(marks.colorExtremes.get()).toEqual([Math.min(...amounts.values()), Math.max(...amounts.values())]);
  }
});

test('the size scale shrinks when the greatest mark goes', () => {
  const marks = marksOf([8, 800]);
  expect(marks.sizes).toEqual([0, 800]);
  marks.apply({ reset: false, upsert: [], remove: [{ id: 1 }] });
  expect(marks.sizes).toEqual([0, 8]);
});

test('categories are counted as marks move, change category and lose their place in one message', () => {
  const marks = new MarkSet({ ...panel, color: { name: 'kind', type: 'VARCHAR' } }, ({ id }) => id);
  const put = (...upsert) => marks.apply({ reset: false, upsert, remove: [] });
  const of = (id, kind, lat = 1) => ({ ...row(1, id), kind, lat });
  put(of(0, 'bus'), of(1, 'bus'), of(2, 'van'));
  put(of(0, 'bus', null), of(2, 'van', 5), of(1, 'van'), of(3, 'cab'));
  expect(marks.categories.list(marks.count).map(({ value, count }) => [value, count])).toEqual([
    ['cab', 1],
    ['van', 2],
  ]);
  expect([1, 2, 3].map((id) => marks.rows.at(marks.slotOf({ id })))).toEqual([
    of(1, 'van'),
    of(2, 'van', 5),
    of(3, 'cab'),
  ]);
  expect(marks.leftOut).toBe(1);
});
