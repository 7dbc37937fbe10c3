// Each sample file, through the file connector. The figures come from the samples' notes and from Python's own readers.
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { systemClock } from '../../src/clock.ts';
import { openProject } from '../delivery/project.ts';

const sample = (file) => resolve(process.env.FRESHET_SAMPLES, file);
const log = 'ip VARCHAR, ts TIMESTAMPTZ NOT NULL, protocol VARCHAR, status INTEGER, bytes BIGINT';
const taxi = `key VARCHAR, fare_amount DECIMAL(6,2), pickup_datetime TIMESTAMPTZ, pickup_latitude DOUBLE, passenger_count INTEGER`;
const suite = (name) => `expectations = '${sample(`expectations/${name}.json`)}'`;

const samples = [
  {
    file: 'weblogs/apache-combined-2015.log',
    columns: log,
    options: "format = 'access_log'",
    rows: 10_000,
    facts: {
      'count(DISTINCT ip)': 1753,
      'countif(bytes IS NULL)': 669,
      'sum(bytes)': 2747282740,
      'max(minute(ts))': 5,
    },
  },
  {
    file: 'weblogs/nasa-common-1995-08-01.log',
    columns: log,
    options: "format = 'access_log'",
    rows: 20_000,
    facts: {
      'count(DISTINCT ip)': 1656,
      'countif(bytes IS NULL)': 251,
      'countif(protocol IS NULL)': 36,
      'sum(bytes)': 321739411,
      'min(hour(ts))': 4,
    },
  },
  {
    file: 'weblogs/nginx-json-2015.jsonl',
    columns: 'time TIMESTAMPTZ, remote_user VARCHAR, bytes INTEGER',
    options: "null_values = '-'",
    rows: 32,
    facts: { 'sum(bytes)': 8985, 'max(time)': '2015-05-17T16:05:57.000Z', 'count(remote_user)': 0 },
  },
  {
    file: 'taxi/train-first-10k.csv',
    columns: taxi,
    rows: 10_000,
    facts: {
      'count(DISTINCT key)': 10_000,
      'sum(fare_amount)': 112354.64,
      'sum(passenger_count)': 16447,
      'min(pickup_datetime)': '2009-01-01T02:51:52.000Z',
    },
  },
  {
    file: 'taxi/train-first-10k.csv',
    columns: `${taxi}, CHECK (fare_amount >= 0), CHECK (pickup_latitude BETWEEN -90 AND 90)`,
    rows: 9997,
    rejectedLines: [2041, 2488, 5688],
    facts: {},
  },
  {
    file: 'birds/inaturalist-canada.csv',
    columns: `id BIGINT, scientific_name VARCHAR, common_name VARCHAR, datetime TIMESTAMPTZ, observed_on_string TIMESTAMPTZ,
      time_observed_at TIMESTAMPTZ, coordinates_obscured BOOLEAN`,
    options: "null_values = 'NA'",
    rows: 96,
    facts: {
      'count(DISTINCT id)': 48,
      'count(DISTINCT scientific_name)': 27,
      'count(common_name)': 94,
      'countif(datetime = time_observed_at AND datetime = observed_on_string)': 96,
    },
  },
  {
    file: 'birds/marsh-harrier-gps.csv',
    columns: `timestamp TIMESTAMPTZ, "location-long" DOUBLE, barometric_pressure DOUBLE, gps_satellite_count INTEGER, manually_marked_outlier BOOLEAN`,
    rows: 13_209,
    facts: {
      'count("location-long")': 13_209,
      'count(barometric_pressure)': 0,
      'count(gps_satellite_count)': 12_059,
      'count(manually_marked_outlier)': 13_209,
      'max(timestamp)': '2013-08-02T09:33:37.000Z',
    },
  },
  {
    file: 'birds/bbs-species.csv',
    columns: 'aou VARCHAR, english_common_name VARCHAR, "order" VARCHAR, family VARCHAR',
    rows: 1464,
    facts: { 'count(DISTINCT family)': 104, 'min(length(aou))': 5, "countif(english_common_name LIKE '%unid%')": 66 },
  },
  {
    file: 'events/github-events-2021-07-21.jsonl',
    columns:
      'id BIGINT, type VARCHAR, org STRUCT(id INTEGER, login VARCHAR), payload JSON, created_at TIMESTAMPTZ NOT NULL',
    rows: 800,
    facts: { 'count(DISTINCT type)': 15, 'count(org.id)': 226, "sum((payload ->> 'size')::INTEGER)": 1630 },
  },
  {
    file: 'events/usgs-earthquakes-week.geojson',
    columns: 'properties STRUCT(mag DOUBLE, "time" TIMESTAMPTZ, felt INTEGER), geometry STRUCT(coordinates DOUBLE[3])',
    options: "records = '/features'",
    rows: 1707,
    facts: {
      'countif(properties.mag < 0)': 44,
      'count(properties.felt)': 127,
      'max(geometry.coordinates[3])': 573.76,
      'max(properties.time)': new Date(1517966773840).toISOString(),
    },
  },
  {
    file: 'events/machine-temperature.csv',
    columns: 'timestamp TIMESTAMP, value DOUBLE',
    rows: 22_695,
    facts: { 'count(*) - count(DISTINCT timestamp)': 12, 'round(sum(value), 2)': 1950101.88 },
  },
  {
    file: 'metrics/dropwizard-3.2-slf4j.log',
    columns: "line VARCHAR, fields MAP(VARCHAR, VARCHAR) AS (parse_kv(regexp_extract(line, 'type=.*')))",
    options: "format = 'text'",
    rows: 145,
    facts: {
      "countif(fields['type'] = 'GAUGE')": 112,
      "countif(fields['type'] = 'COUNTER')": 8,
      "any_value(fields['value']) FILTER (fields['name'] = 'inputs')": '[a.txt, b.txt]',
    },
  },
  {
    file: 'metrics/spark-beam-gauge.log',
    columns: "line VARCHAR, value DOUBLE AS (parse_kv(line)['value']::DOUBLE)",
    options: "format = 'text'",
    rows: 1,
    facts: { 'sum(value)': 41 },
  },
];

test.each(samples)('$file gives $rows rows', async ({ file, columns, options, rows, rejectedLines = [], facts }) => {
  const source = [`connector = 'file', path = '${sample(file)}'`, options ?? []].flat().join(', ');
  const { freshet } = await openProject(`CREATE STREAM s (${columns}) WITH (${source});`, {}, systemClock);
  await freshet.runOnce();
  const rejects = await freshet.query(
    "SELECT split_part(origin, ':', -1)::INTEGER AS line FROM freshet.rejects ORDER BY 1",
  );
  expect(rejects.rows.map(({ line }) => line)).toEqual(rejectedLines);
  const wanted = { 'count(*)': rows, ...facts };
  const found = await freshet.query(`SELECT ${Object.keys(wanted).map((sql, i) => `${sql} AS fact${i}`)} FROM s`);
  expect(Object.values(found.rows[0])).toEqual(Object.values(wanted));
});

const trips = Array.from({ length: 10_000 }, (_, i) => ({
  vendor_id: [1, 2, 4][i % 3],
  passenger_count: i % 1000 ? 1 : 0,
}));
const passenger = { Name: 'Doe, Jane', PClass: '1st', Age: 30, Sex: 'female', Survived: 1, SexCode: 1 };
const item = { order_id: 'a', order_item_id: 1, product_id: 'p', price: 1, freight_value: 0 };
const order = {
  ...{ order_id: 'a', customer_id: 'c', order_status: 'shipped', order_purchase_timestamp: '2017-10-02 10:56:33' },
  ...{
    order_approved_at: null,
    order_delivered_carrier_date: null,
    order_delivered_customer_date: null,
    order_estimated_delivery_date: null,
  },
};

test.each([
  ['v0-taxi-demo', 'vendor_id INTEGER, passenger_count INTEGER', trips, 10],
  ['v0-taxi-demo-fail', 'vendor_id INTEGER, passenger_count INTEGER', trips, 10_000],
  ['v0-titanic', 'name VARCHAR, pclass VARCHAR, age DOUBLE', [passenger, { ...passenger, PClass: '*' }], 1],
  [
    'v1-order-items',
    'order_id VARCHAR, order_item_id INTEGER, product_id VARCHAR, price DECIMAL(8,2), freight_value DOUBLE',
    [item, item, { ...item, order_item_id: 2 }],
    2,
  ],
  [
    'v1-orders',
    'order_id VARCHAR, customer_id VARCHAR, order_status VARCHAR, order_purchase_timestamp TIMESTAMP',
    [
      order,
      { ...order, order_id: 'b', order_purchase_timestamp: '2020-01-01 00:00:00' },
      { ...order, order_id: 'c', order_purchase_timestamp: '2017-10-02' },
    ],
    2,
  ],
  [
    'v1-products',
    'product_id VARCHAR, product_category_name VARCHAR, product_weight_g INTEGER',
    [1, 0].map((n) => ({ product_id: n, product_category_name: 'x', product_weight_g: n })),
    1,
  ],
])('the suite %s judges a batch', async (name, columns, rows, rejected) => {
  const { freshet } = await openProject(`CREATE STREAM s (${columns}) WITH (${suite(name)});`);
  expect(await freshet.push('s', rows)).toMatchObject({ accepted: rows.length - rejected, rejected });
});

test('a suite whose parameters come from other validations is refused', () =>
  expect(openProject(`CREATE STREAM s (n INTEGER) WITH (${suite('v0-parameterized')});`)).rejects.toThrow(
    /expect_table_row_count_to_equal is refused: "value" is a \$PARAMETER/,
  ));
