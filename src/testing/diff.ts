import { suggest } from '../project/suggest.ts';
import type { Column } from '../sql/database.ts';
import type { Row } from './format.ts';
import { pairUp, rowMatcher } from './match.ts';

/** Of each kind: right, missing and unexpected. */
const MAX_LINES = 20;

type Line = [mark: ' ' | '-' | '+', row: Row];

/** A table that shows how the rows differ from those expected, or undefined if they do not. */
export function diffRows(expected: Row[], actual: Row[], columns: Column[], ordered = false): string | undefined {
  const known = columns.map((column) => column.name);
  const named = [...new Set(expected.flatMap(Object.keys))];
  const unknown = named.find((name) => !known.includes(name));
  if (unknown !== undefined) return `there is no column "${unknown}": ${suggest(unknown, known)}`;

  const lines = (ordered ? inOrder : inAnyOrder)(expected, actual, rowMatcher(columns));
  if (lines.every(([mark]) => mark === ' ')) return undefined;
  return `${table(named.length > 0 ? named : known, lines)}\n(- expected but missing, + found but not expected)`;
}

function inAnyOrder(expected: Row[], actual: Row[], fits: (expected: Row, actual: Row) => boolean): Line[] {
  const partners = pairUp(expected, actual, fits);
  const found = new Set(partners.values());
  return [
    ...actual.filter((_, at) => partners.has(at)).map((row): Line => [' ', row]),
    ...expected.filter((_, at) => !found.has(at)).map((row): Line => ['-', row]),
    ...actual.filter((_, at) => !partners.has(at)).map((row): Line => ['+', row]),
  ];
}

function inOrder(expected: Row[], actual: Row[], fits: (expected: Row, actual: Row) => boolean): Line[] {
  return Array.from({ length: Math.max(expected.length, actual.length) }).flatMap((_, at): Line[] => {
    const [wanted, found] = [expected[at], actual[at]];
    if (wanted && found && fits(wanted, found)) return [[' ', found]];
    return [...(wanted ? [['-', wanted] as Line] : []), ...(found ? [['+', found] as Line] : [])];
  });
}

function table(names: string[], lines: Line[]): string {
  const counts = { ' ': 0, '-': 0, '+': 0 };
  const shown = lines.filter(([mark]) => ++counts[mark] <= MAX_LINES);
  // Values are shown as JSON, so that "1" and 1 look different.
  const cells = [
    [' ', ...names],
    ...shown.map(([mark, row]) => [mark, ...names.map((name) => JSON.stringify(row[name]) ?? '')]),
  ];
  const widths = (cells[0] as string[]).map((_, at) => Math.max(...cells.map((line) => line[at]?.length ?? 0)));
  const text = cells.map((line) =>
    line
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join('  ')
      .trimEnd(),
  );
  if (shown.length < lines.length) text.push(`   and ${lines.length - shown.length} more`);
  return text.join('\n');
}
