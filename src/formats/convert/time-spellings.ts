import { literal, literalList } from '../../sql/quote.ts';
import { type Dialect, having, trimmed } from './dialect.ts';

/** Abbreviations with one usual meaning. CST, IST and BST each name several zones, and DuckDB would pick one. */
const OFFSETS = {
  '+00': ['Z', 'UT', 'UTC', 'GMT', 'WET'],
  '+01': ['CET', 'WEST'],
  '+02': ['CEST', 'EET'],
  '+03': ['EEST', 'MSK'],
  '+09': ['JST', 'KST'],
  '+10': ['AEST'],
  '+11': ['AEDT'],
  '-03': ['ADT'],
  '-04': ['EDT'],
  '-05': ['EST', 'CDT'],
  '-06': ['MDT'],
  '-07': ['MST', 'PDT'],
  '-08': ['PST', 'AKDT'],
  '-09': ['AKST'],
  '-10': ['HST'],
};

const CLOCK = '(\\d\\d?):(\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?)';
const PARTS = `(?i)^(.*?)(?:(?:T|[ ,:_]+(?:at )?)${CLOCK} ?(?:([AP])\\.?M\\.?)? ?(.*))?$`;

const REWRITES: [pattern: string, replacement: string][] = [
  ['\\pZ+', ' '],
  ['(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]? ', ''],
  // What JavaScript and Java add after an offset: a zone's name in brackets.
  ['(\\d|Z) ?[(\\[][^0-9]*[)\\]]$', '\\1'],
  // The year comes last in the output of `date`.
  ['^([A-Za-z]+ \\d\\d?) (\\d\\d:.*) (\\d{4})$', '\\1 \\3 \\2'],
];
const COMPACT: typeof REWRITES = [
  ['^((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)T?(\\d\\d)(\\d\\d)(\\d\\d)(\\D.*)?$', '\\1-\\2-\\3 \\4:\\5:\\6\\7'],
  ['^((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)$', '\\1-\\2-\\3'],
];

export const AMBIGUOUS_DATE = '^ *(0?[1-9]|1[0-2])[-/](0?[1-9]|1[0-2])[-/]\\d\\d';

/** The usual spellings of a date and time, rewritten in ISO 8601; NULL for any other text. */
export function isoText(text: string, dialect: Dialect): string {
  const tidy = [...REWRITES, ...(dialect.options.epoch ? [] : COMPACT)].reduce(
    (sql, [pattern, replacement]) => `regexp_replace(${sql}, ${literal(pattern)}, ${literal(replacement)}, 'g')`,
    trimmed(text),
  );
  const parts = `regexp_extract(${tidy}, ${literal(PARTS)}, ['date', 'hour', 'rest', 'half', 'zone'])`;
  return having('parts', parts, (part) => {
    const hour = `try_cast(${part}.hour AS INTEGER)`;
    const fullHour = `CASE WHEN ${part}.half = '' THEN ${hour} WHEN ${hour} <= 12 THEN ${hour} % 12 + if(upper(${part}.half) = 'P', 12, 0) END`;
    const rest = `replace(${part}.rest, ',', '.') || if(strlen(${part}.rest) = 2, ':00', '')`;
    const clock = `' ' || lpad((${fullHour})::VARCHAR, 2, '0') || ':' || ${rest} || ${zone(`${part}.zone`)}`;
    return `strftime(${date(`${part}.date`, dialect)}, '%Y-%m-%d') || if(${part}.hour = '', '', ${clock})`;
  });
}

function zone(name: string): string {
  const known = Object.entries(OFFSETS).map(
    ([offset, names]) => `WHEN upper(${name}) IN ${literalList(names)} THEN '${offset}'`,
  );
  const offset = `regexp_extract(${name}, '^(?:UTC|GMT)?([-+][01]\\d(?::?\\d\\d)?)(?: [A-Z]+)?$', 1)`;
  return `CASE WHEN ${name} = '' THEN '' ${known.join(' ')}
    WHEN regexp_full_match(${name}, '[A-Za-z]+/[\\w/+-]+') THEN ' ' || ${name} ELSE nullif(${offset}, '') END`;
}

function date(text: string, { options }: Dialect): string {
  const words = `regexp_replace(regexp_replace(lower(${text}), '(\\d)(?:st|nd|rd|th)\\b|\\b(sep)t\\b', '\\1\\2', 'g'), '[-/., ]+', ' ', 'g')`;
  return having('words', words, (value) => {
    const by = (...formats: string[]): string => `try_strptime(${value}, ${literalList(formats)})`;
    // %Y would take 24 for the year 24, so %y goes first.
    const yearLast = (...starts: string[]): string => by(...starts.flatMap((start) => [`${start} %y`, `${start} %Y`]));
    const [dayFirst, monthFirst] = [yearLast('%d %m'), yearLast('%m %d')];
    const unordered = `CASE WHEN contains(${text}, '.') OR ${monthFirst} IS NULL THEN ${dayFirst}
      WHEN coalesce(${dayFirst} = ${monthFirst}, true) THEN ${monthFirst} END`;
    const numeric = { day_first: dayFirst, month_first: monthFirst, unordered }[options.date_order ?? 'unordered'];
    return `CASE
      WHEN regexp_full_match(${value}, '\\d{4} \\w+ \\d\\d?') THEN ${by('%Y %m %d', '%Y %b %d', '%Y %B %d')}
      WHEN regexp_full_match(${value}, '\\d\\d? \\d\\d? (\\d\\d){1,2}') THEN ${numeric}
      WHEN regexp_full_match(${value}, '\\w+ \\w+ (\\d\\d){1,2}') THEN ${yearLast('%d %b', '%d %B', '%b %d', '%B %d')} END`;
  });
}
