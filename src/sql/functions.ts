// Freshet's functions, as macros: DuckDB inlines them, so no row passes through JavaScript.
import { literal } from './quote.ts';

const ALPHABET = '0123456789bcdefghjkmnpqrstuvwxyz';
const MAX_GEOHASH_LENGTH = 12;
const MEAN_EARTH_RADIUS_M = 6_371_008.8;

/** Two characters hold five bits of longitude and five of latitude, in turns. This lists them by `lon * 32 + lat`. */
const characterPairs = Array.from({ length: 1024 }, (_, cell) => {
  let bits = 0;
  for (let bit = 4; bit >= 0; bit--) bits = (bits << 2) | (((cell >> (5 + bit)) & 1) << 1) | ((cell >> bit) & 1);
  return ALPHABET.charAt(bits >> 5) + ALPHABET.charAt(bits & 31);
}).join('');

/**
 * The last five bits of a coordinate's cell, among `cells` in all. Scaling before shifting keeps a point next to
 * an edge on its own side. The pole and the date line fall in the last cell.
 */
function cellBits(coordinate: string, limit: number): string {
  return `((floor(least(${coordinate}::DOUBLE, ${limit}e0 - 1e-9) * cells / ${2 * limit})::BIGINT + cells // 2) & 31)`;
}

const geohashPair = `CREATE MACRO __geohash_pair(lat, lon, cells) AS
  substr('${characterPairs}', ${cellBits('lon', 180)} * 64 + ${cellBits('lat', 90)} * 2 + 1, 2)`;

// With a constant length, the pairs that are not needed fold away.
const pairs = Array.from(
  { length: MAX_GEOHASH_LENGTH / 2 },
  (_, pair) => `CASE WHEN length > ${2 * pair} THEN __geohash_pair(lat, lon, ${32 ** (pair + 1)}) END`,
);

const geohash = `CREATE MACRO geohash(lat, lon, length) AS
  CASE WHEN abs(lat::DOUBLE) <= 90 AND abs(lon::DOUBLE) <= 180 AND length BETWEEN 1 AND ${MAX_GEOHASH_LENGTH}
  THEN left(concat(${pairs.join(', ')}), length) END`;

/** The number that some bits of each character make, in the alphabet's order. */
function digitsOf(bits: number[]): string {
  return [...ALPHABET].map((_, value) => bits.reduce((digit, bit) => digit * 2 + ((value >> bit) & 1), 0)).join('');
}

/** Where along an axis, from 0 to 1, a cell's middle lies. Characters give the axis three bits and two, in turns. */
function middle(threeFirst: 0 | 1): string {
  const bitsThrough = (count: string): string => `((5 * ${count} + ${threeFirst}) // 2)`;
  const digits = `CASE WHEN __at % 2 = ${threeFirst} THEN '${digitsOf([4, 2, 0])}' ELSE '${digitsOf([3, 1])}' END`;
  const digit = `(ascii(substr(${digits}, instr('${ALPHABET}', __letter), 1)) - 48)`;
  const parts = `list_transform(string_split(lower(hash), ''), lambda __letter, __at: ${digit} / pow(2, ${bitsThrough('__at')}))`;
  return `(list_aggregate(${parts}, 'sum') + 0.5 / pow(2, ${bitsThrough('length(hash)')}))`;
}

const geohashCenter = `CREATE MACRO geohash_center(hash) AS
  CASE WHEN regexp_full_match(lower(hash), '[${ALPHABET}]+')
  THEN {lat: ${middle(0)} * 180 - 90, lon: ${middle(1)} * 360 - 180} END`;

// The haversine formula. Rounding can push its sum just past 0 or 1, and `least` would turn NULL into 1.
const distance = `CREATE MACRO distance_m(lat1, lon1, lat2, lon2) AS
  CASE WHEN isfinite(lat1::DOUBLE + lon1::DOUBLE + lat2::DOUBLE + lon2::DOUBLE)
  THEN ${2 * MEAN_EARTH_RADIUS_M}e0 * asin(sqrt(least(1, abs(
    pow(sin(radians(lat2::DOUBLE - lat1::DOUBLE) / 2), 2)
    + cos(radians(lat1::DOUBLE)) * cos(radians(lat2::DOUBLE)) * pow(sin(radians(lon2::DOUBLE - lon1::DOUBLE) / 2), 2)
  )))) END`;

const KEY = String.raw`[^\s,="\[\]{}()]+`;
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const BRACKETED = String.raw`[\[{](?:[^\[\]{}]|[\[{][^\[\]{}]*[\]}])*[\]}]`;
/** Words up to the next key. */
const BARE = String.raw`[^\s,]*(?:[\s,]+[^\s,=]+)*`;
// No capture groups: they would take the pattern off RE2's fast path.
const PAIR = String.raw`${KEY}=(?:${QUOTED}|${BRACKETED}|${BARE})(?:[\s,]+|$)`;

const unquote = `CREATE MACRO __unquote(text) AS
  CASE WHEN NOT (starts_with(text, '"') AND ends_with(text, '"') AND text <> '"') THEN text
  WHEN contains(text, '\\') AND json_valid(text) THEN json_extract_string(text, '$') ELSE text[2:-2] END`;

// A map refuses a repeated key, so only the first is kept. A list of one item stands in for a variable.
const parseKv = `CREATE MACRO parse_kv(text) AS CASE WHEN text IS NOT NULL THEN list_transform(
  [regexp_extract_all(text, ${literal(PAIR)})],
  lambda __pairs: list_transform(
    [{
      keys: list_transform(__pairs, lambda __pair: split_part(__pair, '=', 1)),
      texts: list_transform(__pairs, lambda __pair: rtrim(substr(__pair, instr(__pair, '=') + 1), ${literal(', \t\r\n\f')}))
    }],
    lambda __found: map_from_entries(list_transform(
      list_filter(list_zip(__found.keys, __found.texts), lambda __entry, __at: list_position(__found.keys, __entry[1]) = __at),
      lambda __entry: (__entry[1], __unquote(__entry[2]))
    ))
  )[1]
)[1] END`;

/** Statements to run, in order, in every database that runs a project's SQL. */
export const builtinMacros: string[] = [geohashPair, geohash, geohashCenter, distance, unquote, parseKv];

export const builtinNames = new Set(builtinMacros.map((sql) => /^CREATE MACRO (\w+)/.exec(sql)?.[1]));
