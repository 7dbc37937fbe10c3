import { expect, test } from 'vitest';
import { choosePanels } from '../../src/dashboards/automatic.ts';
import { planned, readWith, shopViews } from './shop.ts';

const relations = await planned(shopViews);

async function dashboard(text) {
  const { dashboards, diagnostics } = await readWith(relations, text);
  expect(diagnostics.map(({ message }) => message)).toEqual([]);
  return dashboards[0];
}

/** Each field as its name. */
const named = (value) =>
  JSON.parse(
    JSON.stringify(value, (_key, part) =>
      part?.label && part.type !== 'time' && 'additive' in part ? part.name : part,
    ),
  );

test.each([
  ['number, from: totals', { values: ['hits', 'latency'], limit: 1, title: 'Totals' }],
  ['number, from: per_minute', { trend: 'window_start', order: ['-window_start'], time: 'window_start' }],
  ['area, from: by_page', { x: 'window_start', y: ['hits'], by: 'page', stacked: true, time: 'window_start' }],
  ['line, from: by_page, where: { page: $c }, click: { c: page }', { by: 'page' }],
  ['line, from: by_page', { by: 'page', stacked: false }],
  ['area, from: per_minute, y: latency', { stacked: false }],
  ['area, from: per_minute, y: [hits, traffic]', { stacked: false }],
  ['bars, from: pages', { x: 'page', y: ['hits'] }],
  ['ranking, from: PAGES, values: Hits', { from: 'pages', labels: ['page'], order: ['-hits'], limit: 10 }],
  ['ranking, from: by_page, order: page', { newest: 'window_start', order: ['-window_start', 'page'] }],
  ['scatter, from: hits', { x: 'sent_bytes', y: 'took_ms', time: 'ts' }],
  ['histogram, from: hits', { x: 'sent_bytes', bins: 30 }],
  ['heatmap, from: week', { x: 'hour', y: 'weekday', value: 'hits' }],
  ['table, from: pages', { columns: ['page', 'hits'], order: ['page'], limit: 100 }],
  ['log, from: hits', { order: ['-_id'], time: 'ts', limit: 200 }],
  ['map, from: hits', { marks: { kind: 'points', lat: 'lat', lon: 'lon' }, streets: { shown: false }, limit: 10_000 }],
  ['map, from: areas', { marks: { kind: 'cells', cell: 'area' }, color: 'hits' }],
])('%s', async (text, expected) => {
  expect(named((await dashboard(`panels: [{ type: ${text} }]`)).panels[0])).toMatchObject(expected);
});

test('none turns a default off', async () => {
  const { panels } = await dashboard('panels: [{ type: line, from: by_page, by: none, time: none }]');
  expect([panels[0].by, panels[0].time]).toEqual([undefined, undefined]);
});

test('units, labels and what adds up follow the SQL, under any name and through other views', async () => {
  const found = await planned(`
    CREATE MACRO mean_of(x) AS avg(x);
    CREATE VIEW inner_view AS SELECT page, count(*) AS n, sum(sent_bytes) AS traffic, max(status) AS worst,
      mean_of(took_ms) AS latency FROM hits GROUP BY page;
    CREATE VIEW v AS SELECT n, traffic, worst, latency, traffic / n AS each, traffic / 1024 AS kilo,
      coalesce(n, 0) AS filled, 100 * n / worst AS error_pct, n * 2.5 AS revenue_eur, n AS price_per_kg,
      distance_m(0, 0, n, n) AS away, page AS user_id FROM inner_view;`);
  const { columns } = found.find(({ name }) => name === 'v');
  expect(columns.map(({ label, unit, additive }) => [label, unit, additive])).toEqual([
    ['N', undefined, true],
    ['Traffic', 'bytes', true],
    ['Worst', undefined, false],
    ['Latency', 'milliseconds', false],
    ['Each', undefined, false],
    ['Kilo', undefined, true],
    ['Filled', undefined, true],
    ['Error', 'percent', false],
    ['Revenue', { currency: 'EUR' }, true],
    ['Price per kg', undefined, true],
    ['Away', 'meters', false],
    ['User ID', undefined, false],
  ]);
});

test('a file overrides them', async () => {
  const { panels } = await dashboard(`panels:
  - type: table
    from: hits
    columns:
      - { column: sent_bytes, unit: none }
      - { column: took_ms, label: Paid, unit: USD, additive: true }
      - { column: status, unit: "%" }
      - { column: lat, unit: RPM }`);
  expect(panels[0].columns.map(({ label, unit, additive }) => [label, unit, additive])).toEqual([
    ['Sent bytes', undefined, false],
    ['Paid', { currency: 'USD' }, true],
    ['Status', 'percent', false],
    ['Lat', { suffix: 'RPM' }, false],
  ]);
});

test('values are taken as they are written', async () => {
  const { panels, controls } = await dashboard(`
controls:
  zip: { type: select, options: [01234, 1.10, 0x1F, 1e3], default: 01234 }
panels:
  - { type: table, from: slow, parameters: { over: 0.50, zip: 007 }, width: 6 }
  - &log { type: log, from: hits, where: { zip: 01234, page: $$home, status: 404 } }
  - { <<: *log, title: Again }`);
  expect(controls[0]).toMatchObject({ options: ['01234', '1.10', '0x1F', '1e3'], default: '01234' });
  expect(panels[0].parameters).toEqual({ over: '0.50', zip: '007' });
  expect(panels[1].where).toEqual({ zip: { value: '01234' }, page: { value: '$home' }, status: { value: '404' } });
  expect(panels[2]).toMatchObject({ title: 'Again', where: panels[1].where });
});

test('controls get their labels and options, and clicks add their own', async () => {
  const { controls, panels } = await dashboard(`
controls:
  time: { type: time, default: 1h 30m }
  landing_page: { type: search, from: pages }
panels:
  - { type: map, from: hits, where: { page: $landing_page }, pick: { lat: y, lon: x }, click: { over: took_ms } }
  - { type: table, from: slow }`);
  expect(controls).toEqual([
    { type: 'time', name: 'time', label: 'Time', defaultMs: 5_400_000 },
    { type: 'search', name: 'landing_page', label: 'Landing page', options: { from: 'pages', column: 'page' } },
    { type: 'value', name: 'over', label: 'Over' },
    { type: 'value', name: 'y', label: 'Y' },
    { type: 'value', name: 'x', label: 'X' },
  ]);
  expect(panels[0]).toMatchObject({ where: { page: { control: 'landing_page' } }, click: { over: 'took_ms' } });
});

test('rows are full and even, and each panel has an id of its own', async () => {
  const { panels } = await dashboard(`panels:
  - { type: number, from: totals }
  - { type: line, from: by_page }
  - { type: table, from: pages, width: 5 }
  - { type: line, from: by_page, height: 2 }`);
  expect(panels.map(({ id, width, height }) => [id, width, height])).toEqual([
    ['number-totals', 12, 1],
    ['line-by_page', 7, 4],
    ['table-pages', 5, 4],
    ['line-by_page-2', 12, 2],
  ]);
});

test('tabs go by position, then by name', async () => {
  const text = 'panels: [{ type: log, from: hits }]';
  const { dashboards } = await readWith(relations, {
    'dashboards/a-b.yaml': text,
    'dashboards/c.yml': text,
    'dashboards/z.yaml': `position: 1\n${text}`,
    'dashboards/.#z.yaml': '[',
  });
  expect(dashboards.map(({ name, title }) => [name, title])).toEqual([
    ['z', 'Z'],
    ['a-b', 'A b'],
    ['c', 'C'],
  ]);
});

test('without a file, each view gets fitting panels, and a query that needs a parameter none', async () => {
  const [{ panels, controls }] = (await readWith(relations, {})).dashboards;
  expect(panels.map(({ type, from }) => `${type} ${from}`)).toEqual([
    'number totals',
    'area per_minute',
    'area per_minute',
    'line per_minute',
    'area by_page',
    'ranking pages',
    'ranking week',
    'map areas',
    'ranking areas',
  ]);
  expect(controls).toMatchObject([{ type: 'time' }]);
});

test('the automatic panels include a map exactly when a view has coordinates', async () => {
  const found = await planned(`
    CREATE VIEW latest AS SELECT DISTINCT ON (page) page, lat, lon, ts FROM hits ORDER BY page, ts DESC;
    CREATE VIEW spelt AS SELECT lat AS "homeLatitude", lon AS "homeLng" FROM hits;
    CREATE VIEW rides AS SELECT lat AS pickup_lat, lon AS pickup_lon, -lat AS dropoff_lat, -lon AS dropoff_lon FROM hits;
    CREATE VIEW half AS SELECT lat, took_ms AS latency, page AS lon FROM hits;`);
  const kinds = found
    .filter(({ kind }) => kind === 'view')
    .map((relation) => [relation.name, choosePanels(relation).find(({ type }) => type === 'map')?.marks.kind]);
  expect(Object.fromEntries(kinds)).toEqual({ latest: 'points', spelt: 'points', rides: 'routes', half: undefined });

  const [{ panels }] = (await readWith(await planned(''), {})).dashboards;
  expect(panels.map(({ type, from }) => `${type} ${from}`)).toEqual(['map hits', 'table hits']);
});
