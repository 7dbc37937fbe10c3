// Chooses what a dashboard should show of some columns: when, where, how much, and of which kind.
import { isQuantity } from '../dashboards/fields.ts';
import { placesOf } from '../dashboards/map.ts';
import { wordsOf } from '../dashboards/names.ts';
import { relationOf } from '../dashboards/relation.ts';
import type { Column } from '../sql/database.ts';
import { isNumeric } from '../sql/types.ts';
import { INSTANT, isCoordinate } from './types.ts';

/** A column with its value in each sampled row. Times and integers are numbers. */
export interface Sampled extends Column {
  values: (string | number | boolean | null)[];
}

export interface Story {
  /** The event time, and the unit of the windows over it. A snapshot has nearly all its rows in one window. */
  time?: { column: Sampled; unit: string; snapshot: boolean };
  place?: { lat: Sampled; lon: Sampled };
  /** The numbers to average, the most telling first. */
  measures: Sampled[];
  /** The first of them whose histogram would show more than one bar. */
  spread?: Sampled;
  /** A category with so few values that each can have a colour. */
  kind?: Sampled;
  /** The categories to rank. */
  dimensions: Sampled[];
  /** What to show of a single row. */
  details: Sampled[];
}

const most = { measures: 2, dimensions: 3, colours: 8, details: 8, windows: 200 };

const units = { SECOND: 1e3, MINUTE: 6e4, HOUR: 3.6e6, DAY: 8.64e7, WEEK: 6.048e8, MONTH: 2.63e9, YEAR: 3.156e10 };

/** The words of a name that speak for a role, and against it. */
const clues = {
  time: [
    /^(ts|time|timestamp|datetime|date|created|occurred|start|started|pickup)$/,
    /^(updated|modified|end|ended|dropoff|expires|birth|born|deleted|string)$/,
  ],
  measure: [
    /^(value|amount|price|cost|total|revenue|sales|quantity|duration|latency|speed|temperature|mag|magnitude|size|bytes|available|score)$/,
    /^(error|accuracy|tz|offset|level|seq|index|heading|version|pid|dop)$/,
  ],
  dimension: [
    /^(type|kind|category|status|state|level|severity|name|family|city|country|region|path|page|request|product|ip|host|service|login|user|response|referrer)$/,
    /^(id|key|uuid|hash|protocol|version|zone|message|url|value|number)$/,
  ],
} as const;

export function storyOf(columns: Sampled[]): Story {
  const time = timeOf(columns);
  const place = placeOf(columns);
  const rest = columns.filter((column) => column.type !== INSTANT && !isCoordinate(column));
  const categories = categoriesOf(rest);
  const numbers = rest.filter((column) => isMeasure(column) && !categories.includes(column));
  const ranked = distinctOf(best(numbers, (column) => clueOf('measure', column) + filled(column)).slice(0, 5));
  const measures = ranked.filter((column, at) => at === 0 || clueOf('measure', column) > 0).slice(0, most.measures);
  const kind = categories.find((column) => counts(column).size <= most.colours || usualShare(column, 6) > 0.85);
  const others = categories.filter((column) => column !== kind);
  const labels = time && others.length >= most.dimensions ? others : categories;
  const grades = numbers.filter((column) => !measures.includes(column) && isGrade(column));
  const dimensions = [...labels, ...grades].slice(0, most.dimensions);
  const chosen = [time?.column, kind, ...dimensions, ...measures].filter((column) => column !== undefined);
  const more = best(rest, (column) =>
    counts(column).size > 1 ? filled(column) + Number(isProse(column)) + clueOf('dimension', column) / 2 : 0.1,
  );
  const details = [...new Set([...chosen, ...more, ...columns])].slice(0, most.details);
  return { time, place, measures, spread: measures.find(isSpread), kind, dimensions, details };
}

function timeOf(columns: Sampled[]): Story['time'] {
  const times = columns.filter((column) => column.type === INSTANT && filled(column) >= 0.5);
  const [column] = best(times, (one) => 3 + clueOf('time', one) + 2 * filled(one) + Number(counts(one).size > 1));
  if (!column) return undefined;
  const [from, to] = rangeOf(column, 0.001);
  const instants = numbersOf(column);
  // Days have no hours to show.
  const least = instants.every((time) => time % units.DAY === 0) ? units.DAY : to > from ? 0 : units.MINUTE;
  const suits = (ms: number): boolean => {
    const windows = (to - from) / ms;
    const used = new Set(instants.map((time) => Math.floor(time / ms))).size;
    return ms >= least && windows <= most.windows && (windows < 30 || used > windows / 6);
  };
  const [unit, ms] = Object.entries(units).find(([, ms]) => suits(ms)) ?? ['YEAR', units.YEAR];
  return { column, unit, snapshot: widthOf(column, 0.05) < ms };
}

function placeOf(columns: Sampled[]): Story['place'] {
  for (const place of placesOf(relationOf({ name: '', kind: 'stream', columns, key: ['_id'], appendOnly: true }))) {
    if (!('lat' in place)) continue;
    const [lat, lon] = [place.lat, place.lon].map(({ name }) => columns.find((column) => column.name === name));
    if (!lat || !lon) continue;
    const [[south, north], [west, east]] = [rangeOf(lat, 0.03), rangeOf(lon, 0.03)];
    if (Math.max(-south, north) <= 90 && Math.max(-west, east) <= 180) return { lat, lon };
  }
  return undefined;
}

/** Columns whose values repeat, the most telling first. */
function categoriesOf(columns: Sampled[]): Sampled[] {
  const found = best(columns, (column) => {
    const distinct = counts(column).size;
    const clue = clueOf('dimension', column);
    const labels = !isNumeric(column.type) || !isQuantity(column) || (clue > 0 && distinct <= most.colours);
    const few = column.values.length < 20 ? 0.8 : clue > 0 ? 0.9 : 0.4;
    if (!labels || distinct < 2 || distinct > few * present(column).length || lengthOf(column) > 120) return 0;
    // One that is nearly always the same matters only if it is a level or a status.
    return usualShare(column, 1) > 0.95 ? Math.max(0, clue) / 2 : (1 + clue) * filled(column);
  });
  return distinctOf(found.slice(0, 10));
}

/** Of columns that say the same, such as a code and its name, the first. */
function distinctOf(columns: Sampled[]): Sampled[] {
  const same = (a: Sampled, b: Sampled): boolean => {
    if (a.values.every((value, at) => value === b.values[at])) return true;
    const pairs = new Set(a.values.map((value, at) => JSON.stringify([value, b.values[at]]))).size;
    // Values that seldom repeat pair up by chance, so they must do so exactly.
    const slack = pairs < a.values.length / 2 ? 1.25 : isNumeric(a.type) ? 0 : 1;
    return pairs <= slack * Math.min(new Set(a.values).size, new Set(b.values).size);
  };
  return columns.filter((column, at) => !columns.slice(0, at).some((other) => same(column, other)));
}

function isMeasure(column: Sampled): boolean {
  const numbers = isQuantity(column) ? numbersOf(column) : [];
  const counter =
    numbers.length > 2 && numbers.every((number, at) => at === 0 || number === (numbers[at - 1] ?? 0) + 1);
  return numbers.length >= column.values.length / 2 && !counter;
}

/** Whole numbers with a few values among many rows, such as passengers or stars. */
function isGrade(column: Sampled): boolean {
  const { size } = counts(column);
  const whole = numbersOf(column).every(Number.isInteger);
  return whole && size <= most.colours && present(column).length >= 10 * size && usualShare(column, 1) < 0.95;
}

function isSpread(column: Sampled): boolean {
  return counts(column).size > 5 && widthOf(column, 0.1) > widthOf(column, 0) / 15;
}

/** Words, unlike an id or an address. */
function isProse(column: Sampled): boolean {
  return present(column).filter((value) => String(value).includes(' ')).length > column.values.length / 2;
}

/** Those with a score above zero, the greatest first. Equals keep their order. */
function best(columns: Sampled[], score: (column: Sampled) => number): Sampled[] {
  return columns
    .map((column) => ({ column, points: Math.round(10 * score(column)) }))
    .filter(({ points }) => points > 0)
    .sort((a, b) => b.points - a.points)
    .map(({ column }) => column);
}

function clueOf(role: keyof typeof clues, { name }: Sampled): number {
  const words = wordsOf(name);
  const [good, bad] = clues[role].map((pattern) => words.some((word) => pattern.test(word)));
  return bad ? -1 : Number(good);
}

function present({ values }: Sampled): Sampled['values'] {
  return values.filter((value) => value !== null);
}

function filled(column: Sampled): number {
  return present(column).length / column.values.length;
}

function lengthOf(column: Sampled): number {
  return present(column).join('').length / present(column).length;
}

function counts(column: Sampled): Map<unknown, number> {
  const found = new Map<unknown, number>();
  for (const value of present(column)) found.set(value, (found.get(value) ?? 0) + 1);
  return found;
}

/** The share of the values that are among the commonest few. */
function usualShare(column: Sampled, few: number): number {
  const commonest = [...counts(column).values()].sort((a, b) => b - a).slice(0, few);
  return commonest.reduce((sum, count) => sum + count, 0) / present(column).length;
}

function numbersOf({ values }: Sampled): number[] {
  return values.filter((value): value is number => Number.isFinite(value));
}

/** The least and the greatest number, without this share of them at either end. */
function rangeOf(column: Sampled, trimmed: number): [number, number] {
  const sorted = numbersOf(column).sort((a, b) => a - b);
  const cut = Math.floor(sorted.length * trimmed);
  return [sorted[cut] ?? Number.NaN, sorted.at(-1 - cut) ?? Number.NaN];
}

function widthOf(column: Sampled, trimmed: number): number {
  const [least, greatest] = rangeOf(column, trimmed);
  return greatest - least;
}
