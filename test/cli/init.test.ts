import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { Database } from '../../src/sql/database.ts';
import { webServer } from '../connectors/peers.ts';
import { freshet } from './binary.ts';
import { folder } from './folder.ts';
import { initialised } from './init-project.ts';

const file = (name, contents) => join(folder({ [name]: contents }), name);
const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join('');

test('the command writes a project beside its file, and never overwrites one', async () => {
  const root = folder({ 'sales.csv': 'day,amount\n2026-01-02,5\n', 'mine/tests/sample.yaml': 'mine', 'old/a.sql': '' });
  expect(await freshet(root, 'init', 'sales.csv')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Next: freshet run\n$/),
  });
  const sql = readFileSync(join(root, 'pipeline.sql'), 'utf8');
  expect(sql).toContain("path = 'sales.csv'");
  for (const [directory, cause] of [
    ['.', 'pipeline.sql exists already'],
    ['mine', 'sample.yaml exists already'],
    ['old', 'a.sql would become part of the project'],
  ]) {
    const { status, stderr } = await freshet(root, 'init', 'sales.csv', directory);
    expect([status, stderr]).toEqual([1, expect.stringContaining(cause)]);
  }
  expect(readFileSync(join(root, 'pipeline.sql'), 'utf8')).toBe(sql);
  expect(readdirSync(join(root, 'mine'), { recursive: true })).toEqual(['tests', 'tests/sample.yaml']);
});

test('an ambiguous file is refused with the flag that settles it', async () => {
  const root = folder({ 'a.csv': 'day,n\n03/04/2024,1\n' });
  const refused = await freshet(root, 'init', 'a.csv');
  expect([refused.status, refused.stderr]).toEqual([1, expect.stringContaining('--with date_order=day_first')]);
  expect(await freshet(root, 'init', 'a.csv', '--with', 'order=x')).toMatchObject({ status: 2 });
  expect(await freshet(root, 'init', 'a.csv', '--with', 'date_order=day_first')).toMatchObject({ status: 0 });
  expect(readFileSync(join(root, 'tests/sample.yaml'), 'utf8')).toContain('earliest: 2024-04-03T00:00:00.000Z');
});

test.each([
  ['empty.csv', '', 'has no records'],
  ['header.csv', 'a,b\n', 'has no records'],
  ['numbers.json', '[1, 2]', 'has no records'],
  ['cut.json', '{"data": [{"a": 1}, {"a"', 'ends before'],
  ['page.csv', '<!DOCTYPE html><p>Sign in', 'is HTML'],
  ['picture.png', Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0]), 'is not text'],
  ['latin.csv', Buffer.from('name\ncafé\n', 'latin1'), 'is not UTF-8'],
  ['serial.csv', 'sold_at,n\n45352.4,1\n', 'serial numbers'],
  ['gbfs.json', '{"data": {"en": {"feeds": [{"name": "a"}, {"name": "b"}]}}}', 'only lists the feeds'],
  ['broken.csv.gz', 'a,b\n', 'Cannot read'],
])('%s is refused, and says why', async (name, contents, cause) => {
  await expect(initialised(file(name, contents))).rejects.toThrow(cause);
});

test("an example's name gives its project, without its simulator", async () => {
  const root = folder();
  expect(await freshet(root, 'init', 'metrics', 'mine')).toMatchObject({ status: 0 });
  expect(readdirSync(join(root, 'mine'))).toEqual(['README.md', 'dashboards', 'pipeline.sql', 'tests']);
  expect(readFileSync(join(root, 'mine/README.md'), 'utf8')).toContain('freshet test .\n');
  expect(await freshet(root, 'check', 'mine')).toMatchObject({ status: 0, stderr: '' });
  expect((await freshet(root, 'init', 'metric')).stderr).toMatch(/one of the examples: .*metrics/);
});

test("a spreadsheet's export gets its types, and identifiers stay text", async () => {
  const { rows, types, read, warnings } = await initialised(
    file(
      'Sales 2024.csv',
      `\ufeffSales report;;;;;;\r\n\r\nOrder ID;Branch;Sold On;Net Amount;Card;Paid;Shop\r\n${lines(
        20,
        (n) =>
          `${n + 1};0${n % 3}10;${n + 1}/03/2024 9:30;${n === 1 ? 'n/a' : `1.20${n % 10},5`};41111111111111${10 + n};TRUE;North\r`,
      )};;Total;;;;\r\n`,
    ),
  );
  expect(types).toEqual({
    ...{ order_id: 'VARCHAR', branch: 'VARCHAR', sold_on: 'TIMESTAMPTZ', net_amount: 'DOUBLE' },
    ...{ card: 'VARCHAR', paid: 'BOOLEAN', shop: 'VARCHAR' },
  });
  expect((await rows()).slice(1, 3)).toMatchObject([
    { branch: '0110', sold_on: '2024-03-02T09:30:00.000Z', net_amount: null, card: '4111111111111111' },
    { net_amount: 1202.5 },
  ]);
  expect(read).toMatchObject({ rejected: 1 });
  expect(warnings).toEqual([expect.stringContaining('"Total"')]);
});

test('the time, the place, a number and the categories are found, and drawn', async () => {
  const trip = (n) => {
    const [day, driver] = [`2026-01-${10 + (n % 20)}`, n % 60];
    return `${day} 23:00,${day} 08:00,48.${n},2.${n},${n % 7}.5,${n % 4},${n % 3 ? 'card' : 'cash'},d${driver},D${driver}`;
  };
  const header = 'updated,created,pickup_lat,pickup_lon,price_usd,riders,type,login,display_login';
  const { project, panels, rows, sql } = await initialised(file('trips.csv', `${header}\n${lines(100, trip)}`));
  expect(project.notes.slice(1)).toEqual([
    '  time       created',
    '  place      pickup_lat, pickup_lon',
    '  numbers    price_usd',
    '  categories type, login, riders',
  ]);
  expect(panels.map(({ type }) => type).join(' ')).toBe('number map ranking bars line ranking ranking histogram log');
  expect(panels.map(({ title }) => title)).toContain('Average price per day');
  expect(await rows('by_type', { order: ['type'] })).toMatchObject([{ rows: 66 }, { type: 'cash', rows: 34 }]);
  expect(sql).toMatch(/-- The event time.*\n +WATERMARK FOR created /);
});

test('a last line of totals is not counted', async () => {
  const { rows, read, warnings } = await initialised(file('a.csv', 'shop,amount\nNorth,1\n,2\nSouth,6\nTotal,9\n'));
  expect(await rows('totals')).toMatchObject([{ rows: 3, avg_amount: 3 }]);
  expect([read, warnings]).toMatchObject([{ rejected: 1 }, [expect.stringContaining('"Total" marks it as a sum')]]);
});

test('numbers with a unit, or with a word among them, are text with a warning', async () => {
  const text = `weight,price\nkg,net\n${lines(20, (n) => `${n}.5 kg,${2 * n}`)}`;
  const { warnings, rows } = await initialised(file('a.csv', text), { tests: false });
  expect(warnings).toEqual([
    expect.stringContaining('"weight" is text'),
    '"price" is text, since "net" is not a number',
  ]);
  expect(await rows('totals')).toMatchObject([{ rows: 21, avg_price_value: 19 }]);
});

test('names and values stay text in the SQL, the dashboard and the test', async () => {
  const odd = ['a"); DROP TABLE x; --', 'none', '-select', 'watermark', 'rows', '$time', "it's\n${HOME}: #"];
  const record = (n) => ({
    ...Object.fromEntries(odd.map((name, at) => [name, ["'); --", '${HOME}', '<b>: [', '*x'][(n >> at) % 4]])),
    ...{ _id: n, from: { 'o\'k"': n % 7 }, order: `2026-01-0${1 + (n % 9)}T10:00:00Z` },
  });
  const records = Array.from({ length: 200 }, (_, n) => record(n));
  const path = file("it's ${HOME} [1].json", JSON.stringify({ 'a/${b}': records }));
  const { rows, warnings, panels } = await initialised(path);
  expect(await rows()).toMatchObject(records.map(({ _id, order, ...rest }) => rest));
  expect(warnings).toEqual([expect.stringContaining('"_id" is left out')]);
  expect(panels.filter(({ type }) => type === 'ranking').map(({ labels }) => labels[0].name)).toEqual(odd.slice(1, 4));
});

test('a large file is sampled to its end, and rows unlike the sample still fit', async () => {
  const [count, padding] = [40_000, 'x'.repeat(200)];
  const row = (n) =>
    n === count - 2
      ? '007,1,1,text,'
      : n === 25_001
        ? '7,A-7,3000000000.5,1,new'
        : `${n % 900},${n},${n % 50},${n % 9},`;
  const text = `branch,user_id,quantity,grade,note,padding\n${lines(count, (n) => `${row(n)},${padding}`)}`;
  const { read, rows, types } = await initialised(file('large.csv', text), { tests: false });
  expect(types).toMatchObject({
    branch: 'VARCHAR',
    user_id: 'VARCHAR',
    quantity: 'DOUBLE',
    grade_value: 'DOUBLE',
    note: 'VARCHAR',
  });
  expect(read).toMatchObject({ rows: count, rejected: 0 });
  expect(await rows('large', { where: { note: 'new' } })).toMatchObject([{ user_id: 'A-7', quantity: 3000000000.5 }]);
});

test('the records of a document are found in its start alone, through gzip', async () => {
  const point = (n) => ({ type: 'Point', coordinates: [n / 1000, 48] });
  const features = Array.from({ length: 4000 }, (_, n) => ({
    geometry: n === 3999 ? { type: 'LineString', coordinates: [[1, 2]] } : point(n),
    properties: { seen: 1_700_000_000 + n, text: 'x'.repeat(900) },
  }));
  const path = file('a.geojson.gz', gzipSync(JSON.stringify({ links: [{ a: 1 }, { a: 2 }], features })));
  const { rows, panels } = await initialised(path, { tests: false });
  expect(await rows('a', { order: ['-_id'], limit: 2 })).toMatchObject([
    { lat: null },
    { lon: 3.998, lat: 48, seen: '2023-11-14T23:19:58.000Z' },
  ]);
  expect(panels.map(({ type }) => type)).toContain('map');
});

test.each([
  ['app.log', 'ts=2026-01-02T03:04:05Z level=info msg="a b" took_ms=12\n', { msg: 'a b', took_ms: 12 }],
  ['app.log', '[2026-01-02 03:04:05] ERROR a, b\n', { ts: '2026-01-02T03:04:05.000Z', level: 'ERROR' }],
  ['app.log', '2026-01-02 03:04:05,678 +0200 INFO up\n', { ts: '2026-01-02T01:04:05.678Z' }],
  ['app.log', '2026-01-02 03:04:05-03 INFO up\n', { ts: '2026-01-02T06:04:05.000Z' }],
  ['app.log', 'sold: took=1.5, shop=007, user_id=12 n=1,5\n', { took: 1.5, shop: '007', user_id: '12', n: '1,5' }],
  ['app.log', '\x1b[33mWARN\x1b[0m slow\0\n', { level: 'WARN' }],
  ['tokens.log', 'YQ==\nYWI=\n', { line: 'YQ==' }],
  ['codes.csv', 'icd,mobile,lon\n008.45,012 345 678,008.5\n', { icd: '008.45', mobile: '012 345 678', lon: 8.5 }],
  ['export.txt', 'at\tn\n2026-01-02\t1\n2026-01-03\t2\n', { at: '2026-01-02T00:00:00.000Z', n: 1 }],
  ['bare.csv', '2026-01-02,tea,1.5\n2026-01-03,tea,2\n', { column_2: 'tea', column_3: 1.5 }],
])('the format of %s is found from its lines: %j', async (name, text, first) => {
  expect((await (await initialised(file(name, text), { tests: false })).rows())[0]).toMatchObject(first);
});

test('Parquet keeps its decimals', async () => {
  const path = join(folder(), 'orders.parquet');
  const database = await Database.open();
  const connection = await database.connect();
  await connection.run(
    `COPY (SELECT '007' AS agent, 12.30::DECIMAL(9, 2) AS price, TIMESTAMP '2026-01-02' AS sold) TO '${path}'`,
  );
  connection.close();
  database.close();
  const { types, rows } = await initialised(path);
  expect(types).toEqual({ agent: 'VARCHAR', price: 'DECIMAL(9,2)', sold: 'TIMESTAMPTZ' });
  expect(await rows()).toMatchObject([{ agent: '007', price: 12.3 }]);
});

test('a URL is polled, and one with a secret is not written down', async () => {
  const site = await webServer(() => ({ results: [{ name: 'a', price: '1.50' }] }));
  const url = `${site.url}/v1/prices?api_key=hunter2hunter2`;
  const { project, rows } = await initialised(url, { env: { SOURCE_URL: url }, tests: false });
  expect(await rows('prices')).toMatchObject([{ name: 'a', price: 1.5 }]);
  expect(JSON.stringify([...project.files, project.notes])).not.toContain('hunter2');
  site.answer = (_, response) => void response.writeHead(404).end();
  await expect(initialised(url)).rejects.toThrow(/\/v1\/prices: HTTP 404/);
});

test('GBFS gives a dashboard of stations in their own zone, or else a map of vehicles', async () => {
  const feeds = {
    system_information: { system_id: 'a', timezone: 'Asia/Kolkata' },
    station_information: {
      stations: [{ station_id: '01', name: [{ text: 'Fort', language: 'en' }], lat: 19, lon: 73 }],
    },
    station_status: {
      stations: ['00', '01'].map((station_id) => ({ station_id, num_vehicles_available: 3, is_renting: true })),
    },
    vehicle_status: { vehicles: [{ vehicle_id: 'v', lat: 19.5, lon: 73.5 }] },
  };
  const site = await webServer(({ url }) => {
    const listed = Object.keys(feeds).map((name) => ({ name, url: `${site.url}/${name}` }));
    return { last_updated: '2026-01-01T00:00:00Z', ttl: 0, data: feeds[url.slice(1)] ?? { feeds: listed } };
  });
  for (const name of ['gbfs.json', 'station_status']) {
    const { rows, sql, project } = await initialised(`${site.url}/${name}`, { tests: name === 'gbfs.json' });
    expect(sql).toContain("SET TimeZone = 'Asia/Kolkata'");
    expect([...project.files.values()].join()).toContain('default: "01"');
    expect(await rows('availability')).toMatchObject([{ station_id: '01', name: 'Fort', bikes: 3 }]);
  }
  delete feeds.station_status;
  const { rows, panels } = await initialised(`${site.url}/gbfs.json`, { tests: false });
  expect(await rows()).toMatchObject([{ bike_id: 'v', lat: 19.5 }]);
  expect(panels.map(({ type }) => type)).toContain('map');
});
