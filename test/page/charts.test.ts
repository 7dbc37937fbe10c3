import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { valueAxis } from '../../web/src/charts/canvas/axis.ts';
import { binRows, withEmptyBins } from '../../web/src/charts/data/bins.ts';
import { plot, stack } from '../../web/src/charts/data/series.ts';
import { timeline } from '../../web/src/charts/data/timeline.ts';
import { heatmapFigure } from '../../web/src/charts/figures/heatmap.ts';
import { SeriesFigure } from '../../web/src/charts/figures/series.ts';
import { Palette } from '../../web/src/charts/palette.ts';
import { afterClick } from '../../web/src/charts/picking.ts';
import { askRanking, askSeries } from '../../web/src/charts/requests.ts';
import { every, panelOf, relationOf, sceneOf, valuesOf, zoned } from './figures.ts';

const types = { ts: zoned, page: 'VARCHAR', city: 'VARCHAR', hour: 'BIGINT', hits: 'BIGINT', avg_ms: 'DOUBLE' };
const bars = (spec, rows, setting) =>
  new SeriesFigure(panelOf({ type: 'bars', x: 'page', y: 'hits', by: 'none', ...spec }, types), rows, sceneOf(setting));
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1));

describe('categories', () => {
  const rows = [
    { page: 'b', hits: 1 },
    { page: null, hits: 2 },
    { page: 'null', hits: 4 },
    { page: 'b', hits: '7' },
  ];

  test('are summed, and go by size unless the rows have an order', () => {
    const [b, none, text] = [
      ['b', 8],
      ['(none)', 2],
      ['null', 4],
    ];
    expect(valuesOf(bars({}, rows), 'text')).toEqual([b, text, none]);
    const relation = { kind: 'query', sql: 'FROM pages ORDER BY page' };
    expect(valuesOf(bars({}, rows, { relation }), 'text')).toEqual([b, none, text]);
  });

  test('keep the place of a missing hour', () => {
    const hours = [10, 8].map((hour) => ({ hour, hits: hour }));
    expect(valuesOf(bars({ x: 'hour' }, hours)).flat()).toEqual(['8', 8, '9', 0, '10', 10]);
  });

  test('fold into one bar if they can be summed, and else are said to be left out', () => {
    const pages = many(40, (n) => ({ page: `p${n}`, hits: n, avg_ms: n }));
    expect(valuesOf(bars({}, pages)).slice(-2).flat()).toEqual(['p12', 12, '11 others', 66]);
    const averages = bars({ y: 'avg_ms' }, pages);
    expect([valuesOf(averages).length, averages.legend.notes]).toEqual([30, ['The 30 largest of 40']]);
  });

  test('make at most eight series, which add up to all', () => {
    const cities = many(12, (n) => ({ page: 'a', city: `c${n}`, hits: n }));
    const figure = bars({ by: 'city' }, cities);
    expect(figure.legend.keys.map(({ name }) => name)).toEqual([...many(7, (n) => `c${n + 5}`), '5 others']);
    expect(new Set(figure.legend.keys.map(({ color }) => color)).size).toBe(8);
    expect(valuesOf(figure)).toEqual([['a', 6, 7, 8, 9, 10, 11, 12, 15]]);
  });

  test('give up their series only to a clearly larger one', () => {
    const names = (hits) => {
      const cities = many(9, (n) => ({ page: 'a', city: `c${n}`, hits: n === 8 ? hits : 100 + n }));
      return bars({ by: 'city' }, cities, { shown: many(7, (n) => `c${n}`) }).legend.keys.map(({ name }) => name);
    };
    expect(names(110)).not.toContain('c8');
    expect(names(130)).toContain('c8');
  });
});

describe('series of events', () => {
  const events = (city, seconds) => seconds.map((n) => ({ ts: new Date(n * 1000).toISOString(), city, avg_ms: n }));
  function points(spec, rows) {
    const panel = panelOf({ type: 'line', x: 'ts', y: 'avg_ms', by: 'city', ...spec }, types);
    const scene = sceneOf({ relation: { appendOnly: true } });
    return plot(panel, rows, timeline(panel.x, rows, scene, {}), scene).series.map((one) =>
      one.points.map(({ y }) => y),
    );
  }

  test('break where steady reports stopped', () => {
    const rows = [...events('a', [1, 2, 3, 4, 5, 6, 60]), ...events('b', [1, 3, 4, 9, 20, 60])];
    expect(points({}, rows)).toEqual([
      [1, 2, 3, 4, 5, 6, null, 60],
      [1, 3, 4, 9, 20, 60],
    ]);
  });

  test('hold their readings in a stack', () => {
    expect(points({ type: 'area', stacked: true }, [...events('a', [1, 3]), ...events('b', [2])])).toEqual([
      [1, 1, 3],
      [null, 2, 2],
    ]);
  });
});

test('a stack grows both ways from zero', () => {
  const series = [3, -2, 4, -1].map((y) => ({ points: [{ x: 0, y, base: 0 }] }));
  stack(series);
  expect(series.map(({ points }) => points[0].base)).toEqual([0, 0, 3, -2]);
});

test('a second unit gets an axis of its own', () => {
  const figure = bars({ y: ['hits', 'avg_ms'] }, [{ page: 'a', hits: 4000, avg_ms: 20 }]);
  const top = (axis) => [axis.title, axis.ruler(4).ticks.at(-1).label];
  expect([top(figure.y), top(figure.right)]).toEqual([
    ['Hits', '4K'],
    ['Avg ms', '20 ms'],
  ]);
});

test('a heat map has zeros for counts and blanks for averages', () => {
  const rows = [
    { hour: 2, city: 'b', hits: 5, avg_ms: 5 },
    { hour: 1, city: 'a', hits: 3, avg_ms: 3 },
  ];
  const figure = (value) =>
    heatmapFigure(panelOf({ type: 'heatmap', x: 'hour', y: 'city', value }, types), rows, sceneOf());
  expect(valuesOf(figure('hits')).flat()).toEqual(['1', 3, 0, '2', 0, 5]);
  expect(valuesOf(figure('avg_ms')).flat()).toEqual(['1', 3, null, '2', null, 5]);
  expect(figure('avg_ms').legend.ramp).toMatchObject({ low: '3 ms', high: '5 ms' });
});

describe('an axis of values', () => {
  const labels = (values, field, count = 4) =>
    valueAxis(values, [{ name: 'amount', type: 'DOUBLE', ...field }], {})
      .ruler(count)
      .ticks.map(({ label }) => label);

  test('has round steps in its unit', () => {
    expect(labels([0, 0.3])).toEqual(['0', '0.1', '0.2', '0.3']);
    expect(labels([0, 1], { type: 'BIGINT' })).toEqual(['0', '1']);
    expect(labels([10, 200], { unit: 'seconds' })).toEqual(['0 s', '1 min', '2 min', '3 min', '4 min']);
    expect(labels([1_000_000, 1_000_200], { unit: 'bytes' }, 2)).toEqual(['1M B', '1,000,100 B', '1,000,200 B']);
  });

  test('holds any values, with a few labels that differ', async () => {
    const value = fc.double({ min: -1e18, max: 1e18, noNaN: true });
    await fc.assert(
      fc.property(value, value, fc.constantFrom(undefined, 'bytes', 'milliseconds'), (a, b, unit) => {
        const [low, high] = [Math.min(a, b), Math.max(a, b)];
        const { min, max, ticks } = valueAxis([low, high], [{ name: 'n', type: 'DOUBLE', unit }], {}).ruler(5);
        const slack = (max - min) * 1e-3;
        expect(min <= low + slack && max >= high - slack && min < max).toBe(true);
        expect(new Set(ticks.map(({ label }) => label)).size).toBe(ticks.length);
        expect(ticks.length).toBeLessThan(9);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

test("a fixed result's bins are round, and the empty ones are there", () => {
  const panel = panelOf({ type: 'histogram', x: 'avg_ms', bins: 5 }, types);
  const rows = [0.3, 0.1, 0.39, null].map((avg_ms) => ({ avg_ms }));
  expect(withEmptyBins(binRows(rows, panel)).flatMap(Object.values)).toEqual([0.1, 0.2, 1, 0.2, 0.3, 0, 0.3, 0.4, 2]);
});

test('a category keeps its colour, and no chart has one twice', () => {
  const palette = new Palette();
  const first = palette.assign(
    'city',
    many(8, (n) => `c${n}`),
  );
  expect(palette.assign('town', ['c5', 'c2'])).toEqual([first[4], first[1]]);
  const [ninth] = palette.assign('city', ['c9']);
  expect(ninth).toBe(first[0]);
  expect(new Set(palette.assign('city', ['c1', 'c9'])).size).toBe(2);
  expect(palette.assign('city', ['c9'])).toEqual([ninth]);
});

test('a click in a legend shows one series alone or all again, and with Shift switches one', () => {
  const keys = ['a', 'b', 'c'].map((name) => ({ name, color: '--series-0' }));
  const click = (index, picked, adding = false) => [...afterClick(keys[index], keys, new Set(picked), adding)].join('');
  expect([click(1, ''), click(1, 'b'), click(0, 'b')]).toEqual(['b', '', 'a']);
  expect([click(1, '', true), click(0, 'b', true), click(1, 'ac', true)]).toEqual(['ac', 'ba', '']);
});

describe('requests', () => {
  const window = { slide: every(5000), size: every(30_000), start: 'ts' };
  const line = panelOf({ type: 'line', x: 'ts', y: 'hits', by: 'city' }, types);
  const summary = (lastMs, key) =>
    askSeries(line, { relation: relationOf({ window, key }), pixels: 400, period: { column: 'ts', lastMs } }).summary;

  test('thin only what may be too long', () => {
    expect(summary(900_000, ['ts', 'city'])).toBeUndefined();
    expect(summary(86_400_000, ['ts', 'city'])).toMatchObject({ kind: 'thinned', pixels: 400, stacked: false });
  });

  test('keep all the rows of a point that is their sum', () => {
    expect(summary(86_400_000, ['ts', 'city', 'page']).stacked).toBe(true);
  });

  test('rank the fullest of the open sliding windows', () => {
    const panel = panelOf({ type: 'ranking', labels: 'page', values: 'hits', newest: 'ts' }, types);
    const relation = relationOf({ window, watermark: '2026-01-01T00:00:00Z' });
    expect(askRanking(panel, { relation })).toMatchObject({ order: ['ts', '-hits'], range: { lastMs: 0 } });
  });
});
