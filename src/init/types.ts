// Gives each field the widest type that says what it is, so that a row unlike the sample still fits.
import { isQuantity } from '../dashboards/fields.ts';
import { wordsOf } from '../dashboards/names.ts';
import { convert, NULL_LIKE } from '../formats/convert/convert.ts';
import type { Dialect } from '../formats/convert/dialect.ts';
import { Survey } from '../formats/framing/conventions.ts';
import type { FormatOptions } from '../formats/options.ts';
import type { Column, Connection } from '../sql/database.ts';
import { isNumeric } from '../sql/types.ts';
import type { Field } from './fields.ts';
import type { Reading } from './records.ts';

export const INSTANT = 'TIMESTAMP WITH TIME ZONE';

const identifierWord =
  /^(id|ids|key|code|uuid|guid|hash|zip|zipcode|postcode|postal|phone|tel|ip|sku|isbn|ean|fips|account|number|no|nr|version|ref)$/;
const timeWord =
  /^(time|timestamp|ts|datetime|date|day|at|epoch|when|created|updated?|modified|reported|seen|start(ed)?|end(ed)?|t)$/;
const countWord = /^(count|num|n|bytes)$/;

const figure = /^[-+−(]?[\d.,\s'’]*\d[.,]?(e[-+]?\d+)?[-)]?$/i;
/** A number would lose the zeros of 01234 or 008.45, the plus of a telephone number, or the last of 16 digits. */
const digitString = /^\s*(0\d[\d., ]*|\+\d{8,}|-?\d{16,})\s*$/;
const plainNumber = /^-?\d+(\.\d+)?$/;
/** More than a version such as 1.2.24 has. */
const dated = /\d{4}|\d:\d\d|\d\/\d\d?\/\d|\d\d\D\w\w\w?\D\d\d|\d-\w{3}-\d\d/;
const epochYears = { from: 1980, to: 2100 };
const valuesTried = 300;

interface Candidate {
  field: Field;
  /** Its values, but for those that may spell NULL. */
  texts: string[];
  blanks: Set<string>;
}

interface Converted {
  candidate: number;
  text: string;
  number: number | null;
  year: bigint | null;
}

/** Sets the type of each field of single values. It resolves to the options that those types need. */
export async function assignTypes(
  leaves: Field[],
  reading: Reading,
  origin: string,
  connection: Connection,
  warn: (message: string) => void,
): Promise<FormatOptions> {
  const given = reading.options;
  const nulls = given.null_values?.split(',').map((spelling) => spelling.trim());
  const isBlank = (text: string): boolean =>
    nulls ? nulls.includes(text) : text === '' || NULL_LIKE.includes(text.toLowerCase());
  const candidates = leaves
    .filter(({ type }) => type === 'VARCHAR')
    .map((field): Candidate => {
      const texts = field.values.map(String);
      return { field, texts: texts.filter((text) => !isBlank(text)), blanks: new Set(texts.filter(isBlank)) };
    })
    .filter(({ texts }) => texts.length > 0);
  const learnt = conventionsOf(candidates, reading, origin);
  const format = given.format === 'csv' ? 'csv' : 'json';
  const dialect: Dialect = { format, options: { ...learnt, ...given }, utc: true, thorough: true };
  const converted = await convertSome(candidates, dialect, connection);
  for (const [at, candidate] of candidates.entries()) {
    const tried = converted.filter((one) => one.candidate === at);
    candidate.field.type = reading.decimals?.get(candidate.field.path.join('\0')) ?? typeOf(candidate, tried);
    candidate.field.mixed = candidate.field.type === 'VARCHAR' && isMixed(candidate);
    const { field, texts } = candidate;
    const stray = (field.mixed || hasUnits(candidate)) && texts.find((text) => !figure.test(text));
    if (stray)
      warn(`${JSON.stringify(field.name)} is text, since ${JSON.stringify(stray.slice(0, 40))} is not a number`);
  }

  const typed = candidates.filter(({ field }) => field.type !== 'VARCHAR');
  const blanks = [...new Set(typed.flatMap(({ blanks }) => [...blanks]))];
  const commas = typed.some(({ field, texts }) => isNumeric(field.type) && texts.some((text) => text.includes(',')));
  return {
    date_order: learnt.date_order,
    decimal_mark: commas ? learnt.decimal_mark : undefined,
    null_values: blanks.length > 0 ? blanks.sort().join(',') : undefined,
    ...given,
  };
}

/** Throws if the sample leaves the order of dates or the decimal mark open. */
function conventionsOf(candidates: Candidate[], { options, separator }: Reading, origin: string): FormatOptions {
  const survey = new Survey(options, { first: true, ...(separator && { csv: { separator } }) });
  for (const { field, texts } of candidates.filter((candidate) => !isIdentifier(candidate))) {
    const figures = mostly(texts, (text) => figure.test(text));
    const dates = figures
      ? /^(date|datetime|at|on)$/.test(wordsOf(field.name).at(-1) ?? '')
      : mostly(texts, (text) => /^\d+[-/]\d+[-/]/.test(text));
    const column = { name: field.name, type: dates ? INSTANT : 'DOUBLE', notNull: false };
    if (!(dates || (figures && separator)) || !survey.wants(column)) continue;
    for (const text of texts) survey.see(column, text);
  }
  survey.requireSettled(origin);
  return { date_order: survey.learnt.dateOrder, decimal_mark: survey.learnt.decimalMark };
}

/** An even spread of each candidate's values, as the stream would read them into a number and into a time. */
function convertSome(candidates: Candidate[], dialect: Dialect, connection: Connection): Promise<Converted[]> {
  const tried = candidates.flatMap(({ texts }, candidate) => {
    const step = Math.ceil(texts.length / valuesTried);
    const spread = texts.filter((_, at) => at % step === 0);
    return spread.map((text) => ({ candidate, text: text.length > 80 || /[\0\p{Cs}]/u.test(text) ? '' : text }));
  });
  return connection.rows<Converted>(
    `SELECT candidate, text, ${convert('text', 'DOUBLE', dialect)} AS number, year(${convert('text', INSTANT, dialect)}) AS year
     FROM (SELECT unnest(from_json($1, '[{"candidate": "INTEGER", "text": "VARCHAR"}]'), recursive := true))`,
    [JSON.stringify(tried)],
  );
}

function typeOf(candidate: Candidate, tried: Converted[]): string {
  const { field, texts } = candidate;
  const words = wordsOf(field.name);
  if (texts.every((text) => /^(true|false)$/i.test(text))) return 'BOOLEAN';
  if (isIdentifier(candidate)) return 'VARCHAR';
  if (mostly(tried, ({ text, number, year }) => number === null && year !== null && dated.test(text))) return INSTANT;
  if (tried.some(({ number }) => number === null) || !texts.every((text) => figure.test(text))) return 'VARCHAR';
  // Zero often stands for "never".
  const set = tried.filter(({ number }) => number !== 0);
  const isEpoch = ({ year }: Converted): boolean => year !== null && year >= epochYears.from && year < epochYears.to;
  if (words.some((word) => timeWord.test(word)) && set.length > 0 && mostly(set, isEpoch)) return INSTANT;
  if (isCoordinate({ name: field.name, type: 'DOUBLE' })) return 'DOUBLE';
  if (texts.some((text) => digitString.test(text))) return 'VARCHAR';
  const whole = texts.every((text) => /^-?\d+$/.test(text));
  const fixed = words.some((word) => countWord.test(word)) || !isQuantity({ name: field.name, type: 'BIGINT' });
  return whole && fixed ? 'BIGINT' : 'DOUBLE';
}

/** For values that are cut out of a line, where no option of a format applies. */
export function arePlainNumbers(name: string, texts: string[]): boolean {
  return !isIdentifier({ field: { name } }) && texts.every((text) => plainNumber.test(text) && !digitString.test(text));
}

export function isCoordinate({ name, type }: Column): boolean {
  return isNumeric(type) && /^(lat|latitude|lon|lng|long|longitude)$/.test(wordsOf(name).at(-1) ?? '');
}

function isMixed(candidate: Candidate): boolean {
  const { texts } = candidate;
  const numbers = texts.filter((text) => plainNumber.test(text));
  return (
    !isIdentifier(candidate) && numbers.length > 0.9 * texts.length && !texts.some((text) => digitString.test(text))
  );
}

function hasUnits(candidate: Candidate): boolean {
  const amount = /^-?\p{Sc} ?-?[\d.,]+$|^-?[\d.,]+( ?[%\p{Sc}]| [°\p{L}/]{1,5})$/u;
  return (
    candidate.field.type === 'VARCHAR' &&
    !isIdentifier(candidate) &&
    mostly(candidate.texts, (text) => amount.test(text))
  );
}

function isIdentifier({ field }: { field: { name: string } }): boolean {
  return identifierWord.test(wordsOf(field.name).at(-1) ?? '');
}

/** A stray value, such as "unknown", is a reject and does not turn a column of times into text. */
function mostly<Item>(items: Item[], holds: (item: Item) => boolean): boolean {
  const strays = items.length - items.filter(holds).length;
  return strays <= (items.length > 10 ? Math.max(1, items.length / 100) : 0);
}
