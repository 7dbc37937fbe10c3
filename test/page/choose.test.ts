import { describe, expect, test } from 'vitest';
import { choosePanel, choosePanels } from '../../web/src/layout/choose.ts';
import { isAdditive } from '../../web/src/layout/columns.ts';

/** `columns` reads like a table's body, with a star on each column of the key. */
function view(columns, more = {}) {
  const parsed = columns.split(', ').map((column) => {
    const [name, type] = column.split(' ');
    return { name: name.replace('*', ''), type: type === 'TZ' ? 'TIMESTAMP WITH TIME ZONE' : type };
  });
  const key = [...columns.matchAll(/\*(\w+)/g)].map(([, name]) => name);
  return { name: 'v', kind: 'view', columns: parsed, key, appendOnly: false, ...more };
}

const names = (columns) => columns.map(({ name }) => name);
const windows = '*window_start TZ, *window_end TZ';
const hidden = { key: ['_id'] };

describe('a view', () => {
  test.each([
    ['of one row', view('hits BIGINT, newest TZ'), 'numbers', []],
    ['per window', view(`${windows}, hits BIGINT`), 'series', ['-window_start', '-hits']],
    ['per day', view('*day DATE, fare DOUBLE'), 'series', ['-day', '-fare']],
    ['per window end', view('*window_end TZ, n BIGINT'), 'series', ['-window_end', '-n']],
    ['per category', view('*path VARCHAR, hits BIGINT'), 'bars', ['-hits']],
    ['per numeric category', view('*status INTEGER, hits BIGINT'), 'bars', ['-hits']],
    ['of a top ten', view('path VARCHAR, hits BIGINT, rank BIGINT', hidden), 'bars', ['-hits']],
    [
      'of a top ten per window',
      view(`${windows}, *name VARCHAR, n BIGINT`, { shape: 'top' }),
      'bars',
      ['-window_start', '-n'],
    ],
    ['of sessions', view(`${windows}, *ip VARCHAR, n BIGINT`, { shape: 'sessions' }), 'table', ['-window_end']],
    ['of events', view('ts TZ, fare DOUBLE', { ...hidden, appendOnly: true, time: 'ts' }), 'table', ['-_id']],
    ['of the latest rows', view('*name VARCHAR, speed DOUBLE, ts TZ', { time: 'ts' }), 'table', ['-ts']],
    ['of places', view('*name VARCHAR, lat DOUBLE, lon DOUBLE'), 'table', ['name']],
    ['of joined events', view('ts TZ, name VARCHAR, fare DOUBLE', hidden), 'table', ['-ts']],
    ['with three keys', view('*a VARCHAR, *b VARCHAR, *c VARCHAR, n BIGINT'), 'table', ['a', 'b', 'c']],
    ['of lists', view('*name VARCHAR, sizes INTEGER[]'), 'table', ['name']],
  ])('%s', (_, relation, type, order) => {
    const panel = choosePanel(relation);
    expect(panel).toMatchObject({ type, request: { name: 'v', order } });
    expect(panel.request.limit).toBeLessThanOrEqual(2000);
  });

  test('per window and category has a series for each category, and a choice of measures', () => {
    const panel = choosePanel(view(`${windows}, *status INTEGER, hits BIGINT, avg_bytes DOUBLE, note VARCHAR`));
    expect(names(panel.categories)).toEqual(['status']);
    expect(names(panel.measures)).toEqual(['hits', 'avg_bytes']);
    expect(panel.period).toMatchObject({ start: { name: 'window_start' }, end: { name: 'window_end' } });
  });
});

describe('a project', () => {
  const stream = view('ts TZ', { ...hidden, name: 'hits', kind: 'stream', appendOnly: true });
  const query = (name, required) =>
    view('n BIGINT', { name, kind: 'query', parameters: [{ name: 'p', type: 'INTEGER', required }] });
  const shown = (relations) => choosePanels(relations).map(({ request }) => request.name);

  test('shows its views, and the queries that need no parameter', () => {
    expect(shown([stream, query('near', true), view('n BIGINT'), query('recent', false)])).toEqual(['v', 'recent']);
  });

  test('shows its own streams until it has a view', () => {
    expect(shown([stream, { ...stream, name: 'freshet.metrics' }, query('near', true)])).toEqual(['hits']);
  });
});

test.each([
  ['hits', 'BIGINT', true],
  ['total_fare', 'DOUBLE', true],
  ['sum(fare)', 'DECIMAL(38,2)', true],
  ['temperature', 'DOUBLE', false],
  ['max_bytes', 'BIGINT', false],
  ['p99Latency', 'INTEGER', false],
])('%s %s is zero where there are no rows: %s', (name, type, additive) => {
  expect(isAdditive({ name, type })).toBe(additive);
});
