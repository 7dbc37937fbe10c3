import { describe, expect, test } from 'vitest';
import { SeriesFigure } from '../../web/src/charts/figures/series.ts';
import { every, panelOf, sceneOf, valuesOf, zoned } from './figures.ts';

const types = { window_start: zoned, window_end: zoned, hits: 'BIGINT', avg_ms: 'DOUBLE' };
const noon = Date.parse('2026-03-10T12:00:00Z');
const at = (seconds) => new Date(noon + seconds * 1000).toISOString();
const windowed = (slide, size = slide) => ({ window: { slide, size, start: 'window_start', end: 'window_end' } });
const minutes = windowed(every(60_000));
const row = (start, hits, size = 60) => ({ window_start: at(start), window_end: at(start + size), hits, avg_ms: hits });
const last = (seconds, now, column = 'window_start') => ({
  now: at(now),
  range: { column, from: noon + (now - seconds) * 1000, to: noon + now * 1000, live: true },
});

function draw(spec, rows, setting, columns = types) {
  const panel = panelOf({ type: 'line', x: Object.keys(columns)[0], y: 'hits', ...spec }, columns);
  return new SeriesFigure(panel, rows, sceneOf(setting));
}
const numbers = (figure) => valuesOf(figure).map(([, value]) => value);
const places = (figure) => valuesOf(figure).map(([place]) => place);

describe('windows without rows', () => {
  const rows = [row(180, 3), row(0, 5)];

  test('are zero for a count and a gap for an average', () => {
    expect(numbers(draw({}, rows, { relation: minutes }))).toEqual([5, 0, 0, 3]);
    expect(numbers(draw({ y: 'avg_ms' }, rows, { relation: minutes }))).toEqual([5, null, null, 3]);
  });

  test('fill the range, up to the last that has ended', () => {
    const figure = draw({}, rows, { relation: minutes, ...last(420, 330) });
    expect(valuesOf(figure)).toEqual([-1, 0, 1, 2, 3, 4].map((n) => [at(n * 60), { 0: 5, 3: 3 }[n] ?? 0]));
  });

  test('are unknown past the watermark, before the retention and before a limit', () => {
    const first = (setting) => places(draw({}, rows, { ...last(900, 600), ...setting }));
    expect(first({ relation: { ...minutes, watermark: at(310) } }).at(-1)).toBe(at(240));
    expect(first({ relation: { ...minutes, retentionMs: 640_000 } })[0]).toBe(at(-60));
    expect(first({ relation: minutes, cut: 'oldest' })[0]).toBe(at(0));
    expect(first({ relation: minutes, cut: 'any' })).toEqual([at(0), at(180)]);
  });

  test('do not include one that a limit has cut in two', () => {
    expect(numbers(draw({}, [row(60, 1), row(60, 2), row(0, 1)], { relation: minutes, cut: 'oldest' }))).toEqual([3]);
  });

  test('are not invented where thinning left rows out', () => {
    const thinned = [row(0, 5), { ...row(180, 3), _skipped: 2 }, { ...row(300, 4), _skipped: 0 }];
    expect(numbers(draw({}, thinned, { relation: minutes }))).toEqual([5, 3, 0, 4]);
  });

  test('cost little when there are millions', () => {
    const figure = draw({}, [row(0, 1, 1), row(9e6, 2, 1)], { relation: windowed(every(1000)) });
    expect(places(figure)).toEqual([at(0), at(1), at(9e6 - 1), at(9e6)]);
  });

  test("are found in a query's rows, which say nothing of their windows", () => {
    expect(numbers(draw({}, rows, { relation: { kind: 'query' } }))).toEqual([5, 0, 0, 3]);
    const named = [0, 180].map((seconds) => ({ minute: at(seconds), hits: 1 }));
    expect(numbers(draw({}, named, {}, { minute: zoned, hits: 'BIGINT' }))).toEqual([1, 0, 0, 1]);
  });

  test('do not exist between events', () => {
    const events = [0, 7, 8, 31].map((seconds) => ({ ts: at(seconds), hits: 2 }));
    for (const relation of [{ appendOnly: true }, { kind: 'query' }]) {
      expect(numbers(draw({}, events, { relation }, { ts: zoned, hits: 'BIGINT' }))).toEqual([2, 2, 2, 2]);
    }
  });
});

describe('sliding windows', () => {
  const relation = windowed(every(5000), every(15_000));
  const rows = [-15, -10, -5, 0].map((start, index) => row(start, index + 1, 15));

  test('end with the one that holds the present slide', () => {
    const figure = draw({ x: 'window_end' }, rows, { relation, ...last(10, 2, 'window_end') });
    expect(valuesOf(figure).slice(-2)).toEqual([
      [at(0), 1],
      [at(5), 2],
    ]);
    expect(places(draw({}, rows, { relation, ...last(30, 2) })).at(-1)).toBe(at(-10));
  });

  test('all show once they have ended', () => {
    const figure = draw({ x: 'window_end' }, rows, { relation, ...last(25, 22, 'window_end') });
    expect(numbers(figure)).toEqual([1, 2, 3, 4, 0]);
    expect(valuesOf(figure, 'text')[0][0]).toBe('Mar 10, 2026, 11:59:45 – 12:00:00');
  });
});

test('a row from the far future does not squeeze a live chart', () => {
  const figure = draw({}, [row(0, 5), row(6e8, 1)], { relation: minutes, ...last(120, 90) });
  expect(figure.x.ruler(5).max).toBe(noon + 60_000);
  expect(numbers(figure)).toEqual([5]);
});

describe("the project's calendar", () => {
  const counted = (times, name = 'window_start') => times.map((time) => ({ [name]: time, hits: 1 }));

  test.each([[windowed(every(0, 1))], [{}]])('has a day of 23 hours', (relation) => {
    const rows = counted(['2026-03-07T05:00:00.000Z', '2026-03-10T04:00:00.000Z']);
    const figure = draw({ type: 'bars' }, rows, { zone: 'America/New_York', relation });
    expect(places(figure).slice(1, 3)).toEqual(['2026-03-08T05:00:00.000Z', '2026-03-09T04:00:00.000Z']);
    expect(valuesOf(figure, 'text')).toEqual([7, 8, 9, 10].map((day, n) => [`Mar ${day}, 2026`, n % 3 ? 0 : 1]));
  });

  test('has a day without a midnight', () => {
    const rows = counted(['2026-09-05T04:00:00.000Z', '2026-09-07T03:00:00.000Z']);
    const figure = draw({}, rows, { zone: 'America/Santiago', relation: windowed(every(0, 1)) });
    expect(places(figure)[1]).toBe('2026-09-06T04:00:00.000Z');
  });

  test('has an hour twice', () => {
    const rows = counted(['2026-10-24T23:00:00.000Z', '2026-10-25T02:00:00.000Z']);
    const figure = draw({}, rows, { zone: 'Europe/Paris', relation: windowed(every(3_600_000)) });
    expect(numbers(figure)).toEqual([1, 0, 0, 1]);
    expect(figure.x.ruler(10).ticks.map(({ label }) => label)).toEqual(['01:00', '02:00', '02:00', '03:00']);
  });

  test('has months of any length', () => {
    const rows = counted(['2025-12-31T23:00:00.000Z', '2026-04-30T22:00:00.000Z']);
    const figure = draw({}, rows, { zone: 'Europe/Paris' });
    const starts = ['01-31T23', '02-28T23', '03-31T22'].map((start) => `2026-${start}:00:00.000Z`);
    expect(places(figure).slice(1, -1)).toEqual(starts);
    expect(valuesOf(figure, 'text')[1][0]).toBe('Feb 2026');
  });

  test('leaves a date as it is, and zooms to its midnight in the zone', () => {
    const rows = counted(['2026-03-01', '2026-03-03'], 'day');
    const figure = draw({}, rows, { zone: 'America/New_York' }, { day: 'DATE', hits: 'BIGINT' });
    expect(places(figure)).toEqual(['2026-03-01', '2026-03-02', '2026-03-03']);
    expect(figure.instant(Date.parse('2026-03-02'))).toBe(Date.parse('2026-03-02T05:00:00Z'));
  });
});
