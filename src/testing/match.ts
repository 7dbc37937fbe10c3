import type { Column } from '../sql/database.ts';
import { type DataType, parseType } from '../sql/types.ts';
import type { Row } from './format.ts';

/** Sums of floats differ in their last digits with the order of the rows. */
const FLOAT_TOLERANCE = 1e-9;

const unknownType: DataType = { kind: 'scalar', name: 'JSON' };

/** Says whether a row has what an expected row names. Columns that it does not name may hold anything. */
export function rowMatcher(columns: Column[]): (expected: Row, actual: Row) => boolean {
  const types = new Map(columns.map(({ name, type }) => [name, parseType(type)]));
  return (expected, actual) =>
    Object.entries(expected).every(([name, value]) => matches(value, actual[name], types.get(name) ?? unknownType));
}

function matches(expected: unknown, actual: unknown, type: DataType): boolean {
  if (expected === null || actual === null || actual === undefined) return expected === actual;
  if (typeof expected !== 'object') return matchesScalar(expected, actual, type.kind === 'scalar' ? type.name : '');
  const { contains, about, within } = expected as Row;
  if (typeof actual === 'string' && contains !== undefined) return actual.includes(String(contains));
  if (typeof actual === 'number' && typeof about === 'number' && typeof within === 'number') {
    return Math.abs(actual - about) <= within;
  }
  if (typeof actual !== 'object' || Array.isArray(actual) !== Array.isArray(expected)) return false;
  const entries = Object.entries(expected);
  return (
    entries.length === Object.keys(actual).length &&
    entries.every(([key, value]) => matches(value, (actual as Row)[key], typeInside(type, key)))
  );
}

function typeInside(type: DataType, key: string): DataType {
  if (type.kind === 'list') return type.element;
  if (type.kind === 'map') return type.value;
  return (type.kind === 'struct' && type.fields.find((field) => field.name === key)?.type) || unknownType;
}

function matchesScalar(expected: unknown, actual: unknown, type: string): boolean {
  if (type.startsWith('TIMESTAMP')) return instantOf(String(expected)) === instantOf(String(actual));
  if ((type === 'DOUBLE' || type === 'FLOAT') && typeof expected === 'number' && typeof actual === 'number') {
    return Math.abs(actual - expected) <= FLOAT_TOLERANCE * Math.abs(expected);
  }
  return expected === actual;
}

/** One spelling for each instant, to the last digit. A time without a zone is in UTC. */
function instantOf(text: string): string {
  const parts = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(?:\.(\d*?)0*)?(Z|[+-]\d\d:\d\d)?)?$/.exec(text);
  if (!parts) return text;
  const [, date, time = '00:00', fraction = '', zone = 'Z'] = parts;
  return `${Date.parse(`${date}T${time}${zone}`)}.${fraction}`;
}

/**
 * For each actual row, the index of the expected row that it is paired with. As many are paired as can be: a loose
 * expectation gives way to a stricter one that needs its row.
 */
export function pairUp(
  expected: Row[],
  actual: Row[],
  fits: (expected: Row, actual: Row) => boolean,
): Map<number, number> {
  const partners = new Map<number, number>();
  function place(index: number, tried: Set<number>): boolean {
    const candidates = actual.flatMap((row, at) => (fits(expected[index] as Row, row) ? [at] : []));
    const at =
      candidates.find((candidate) => !partners.has(candidate)) ??
      candidates.find((taken) => !tried.has(taken) && place(partners.get(taken) as number, tried.add(taken)));
    if (at !== undefined) partners.set(at, index);
    return at !== undefined;
  }
  for (const index of expected.keys()) place(index, new Set());
  return partners;
}
