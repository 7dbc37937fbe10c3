import { expect, test } from 'vitest';
import { Traffic } from '../../examples/web/simulator/traffic.ts';

const start = Date.parse('2026-01-01T12:00Z');
const middle = start + 123_456;
const end = start + 600_000;

test('a simulated log depends on its seed, and not on where it was stopped', () => {
  const whole = new Traffic(1, start).until(end);
  expect(whole.split('\n').length).toBeGreaterThan(500);
  expect(new Traffic(1, start).until(middle) + new Traffic(1, middle).until(end)).toBe(whole);
  expect(new Traffic(2, start).until(end)).not.toBe(whole);
});
