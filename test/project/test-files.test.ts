import { expect, test } from 'vitest';
import { textOf } from '../../src/project/diagnostic.ts';
import { Mistakes } from '../../src/project/mistakes.ts';
import { diffRows } from '../../src/testing/diff.ts';
import { readTests } from '../../src/testing/read.ts';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';

test.each([
  ['steps: [«{exepct: v, rows: []}»]', /unknown step.*did you mean "expect"/],
  ['steps: [{expect: v, rows: [], «orderd»: true}]', /did you mean "ordered"/],
  ['steps: [«{expect: v}»]', /either "rows" or "error"/],
  ['steps: [«{push: s, rows: [], text: a}»]', /either "rows" or "text"/],
  ['steps: [«{delete: s}»]', /"where" is missing/],
  ['steps: [{advance: «5»}]', /such as '60s'/],
  ['steps: [{now: «2026-01-01»}]', /with its zone/],
  ['steps: [{expect: v, columns: [a], rows: [«[1, 2]»]}]', /2 values/],
  ['tests: [{steps: [verify], «nmae»: a}]', /did you mean "name"/],
  ['steps: «[]»', /bad value for "steps"/],
  ['«»', /expected object/],
  ['steps: [verify]\n«s»teps: [verify]', /unique/],
])('%s', (marked, pattern) => {
  const mistakes = new Mistakes();
  expect(readTests({ file: 'a.yaml', source: marked.replace(/[«»]/g, '') }, mistakes)).toEqual([]);
  expect(mistakes.diagnostics.map(({ message, hint }) => `${message}; ${hint}`)).toEqual([
    expect.stringMatching(pattern),
  ]);
  const [{ span }] = mistakes.diagnostics;
  expect(span.start).toBe(marked.indexOf('«'));
  expect(textOf(span).startsWith(/«(.*)»/.exec(marked)[1])).toBe(true);
});

test('a long integer keeps its digits', () => {
  const source = 'steps: [{push: s, rows: [{a: 9007199254740993, b: 7, c: "7"}]}]';
  const [{ steps }] = readTests({ file: 'a.yaml', source }, new Mistakes());
  expect(steps[0].rows).toEqual([{ a: '9007199254740993', b: 7, c: '7' }]);
});

test.each([
  ['TIMESTAMP', '2026-01-01 01:00+01:00', '2026-01-01T00:00:00.000Z', true],
  ['TIMESTAMP', '2026-01-01', '2026-01-01T00:00:00.000001Z', false],
  ['TIMESTAMP[]', ['2026-01-01'], ['2026-01-01T00:00:00.000Z'], true],
  ['VARCHAR', '2026-01-01', '2026-01-01T00:00:00.000Z', false],
  ['VARCHAR', 1, '1', false],
  ['VARCHAR', { contains: 'b' }, 'abc', true],
  ['VARCHAR', { contains: 'b' }, null, false],
  ['DOUBLE', 0.3, 0.1 + 0.2, true],
  ['DOUBLE', 0.3, 0.3001, false],
  ['DOUBLE', { about: 10, within: 1 }, 11.5, false],
  ['BIGINT', 1e12, 1e12 + 1, false],
  ['INTEGER', null, 0, false],
  ['INTEGER[]', [1], [1, 2], false],
])('%s: %j against %j', (type, expected, actual, same) => {
  expect(diffRows([{ a: expected }], [{ a: actual, other: 1 }], [{ name: 'a', type }]) === undefined).toBe(same);
});

test('rows pair up one to one, in any order unless asked', () => {
  const columns = ['a', 'b'].map((name) => ({ name, type: 'INTEGER' }));
  const actual = [1, 2].map((b) => ({ a: 1, b }));
  expect(diffRows([{ a: 1 }, { b: 1 }], actual, columns)).toBeUndefined();
  expect(diffRows([{ a: 1 }, { b: 1 }], actual, columns, true)).toBeDefined();
  expect(diffRows([{ a: 1 }], actual, columns)).toBeDefined();
  expect(diffRows([{ c: null }, { a: 1 }], actual, columns)).toMatch(/no column "c"/);
  expect(diffRows([actual[0], actual[0]], actual, columns).split('\n', 4)).toEqual([
    '   a  b',
    '   1  1',
    '-  1  1',
    '+  1  2',
  ]);
});

test('a virtual clock ends sleeps in order, when they are due or aborted', async () => {
  const clock = new VirtualClock(0);
  const abort = new AbortController();
  const woken = [];
  const sleeps = [20, 10, 30].map((ms) => clock.sleep(ms, abort.signal).then(() => woken.push(ms)));
  clock.advance(20);
  await Promise.all(sleeps.slice(0, 2));
  expect([woken, clock.sleeping]).toEqual([[10, 20], 1]);
  abort.abort();
  await sleeps[2];
  expect([clock.now(), clock.sleeping]).toEqual([20, 0]);
});
