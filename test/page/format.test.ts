import { expect, test } from 'vitest';
import { fieldOf } from '../../src/dashboards/fields.ts';
import { columnHeading } from '../../src/dashboards/names.ts';
import { Formatter } from '../../web/src/format/values.ts';
import { Zone } from '../../web/src/format/zone.ts';

// Digits and separators follow the reader's locale.
const local = (value) => value.toLocaleString();

test.each([
  ['ts', 'TIMESTAMP WITH TIME ZONE', '2026-07-01T02:00:05.000Z', '2026-06-30 22:00:05'],
  ['ts', 'TIMESTAMP', '2026-07-01T02:00:05.000Z', '2026-07-01 02:00:05'],
  ['hits', 'BIGINT', 1234567, local(1234567)],
  ['hits', 'HUGEINT', '12345678901234567890', '12345678901234567890'],
  ['user_id', 'BIGINT', 1234567, '1234567'],
  ['share', 'DOUBLE', 0.0000123, (0.0000123).toLocaleString(undefined, { maximumFractionDigits: 7 })],
  ['sent_bytes', 'BIGINT', 999_999, `${local(1)} MB`],
  ['bounce_pct', 'DOUBLE', 41.26, `${local(41.3)}%`],
  ['wait_seconds', 'DOUBLE', 119.7, `${local(2)} min`],
  ['tags', 'VARCHAR[]', ['a', 'b'], '["a","b"]'],
  ['path', 'VARCHAR', null, '–'],
])('%s %s %j reads as %s', (name, type, value, text) => {
  expect(new Formatter('America/New_York').value(value, fieldOf({ name, type }))).toBe(text);
});

test('a heading drops the unit that its values show', () => {
  expect(['sent_bytes', 'bytes', 'client_ip', 'count_star()'].map(columnHeading)).toEqual([
    'Sent',
    'Bytes',
    'Client IP',
    'Count',
  ]);
});

test.each([
  ['Asia/Kathmandu', '2026-01-01T01:00Z', '2026-01-01T13:00Z', ['09:00', '12:00', '15:00', '18:00']],
  ['Europe/Paris', '2026-03-28T23:30Z', '2026-03-29T11:30Z', ['03:00', '06:00', '09:00', '12:00']],
])('ticks fall on round times in %s', (name, from, to, labels) => {
  const zone = new Zone(name);
  const ticks = zone.ticks(Date.parse(from), Date.parse(to), 4);
  expect(ticks.map(({ label }) => label)).toEqual(labels);
  expect(ticks.map(({ at }) => zone.stamp(at).slice(11, 16))).toEqual(labels);
});
