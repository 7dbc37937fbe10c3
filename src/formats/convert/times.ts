import { literal } from '../../sql/quote.ts';
import { type Dialect, having } from './dialect.ts';
import { isoText } from './time-spellings.ts';

const ZONED = 'TIMESTAMP WITH TIME ZONE';
const MICROS_PER = { s: 1e6, ms: 1e3, us: 1, ns: 1e-3 };
/** 20240314 and 20240314103000 are dates before they are epochs. */
const looksLikeDate = (number: string): string => `(abs(${number}) < 1e8 OR ${number} BETWEEN 1.9e13 AND 2.1e13)`;

export function toTime(text: string, type: string, dialect: Dialect): string {
  const { time_format: format, epoch } = dialect.options;
  const attempts = [
    ...(format === undefined ? [] : [byFormat(text, format, type, dialect)]),
    // strptime also takes "epoch" and "infinity", padded to any length.
    `CASE WHEN ${text} >= '0' AND ${text} < ':' THEN ${byLength(text, type, dialect)} END`,
    `CASE
      WHEN ${text} LIKE '____-__-__T%Z' AND NOT contains(${text}, ' ') THEN ${fromIso(text, 'true', type, dialect)}
      WHEN ${text} LIKE '____-__-__%' THEN CASE WHEN regexp_full_match(${text}, '${ISO}') THEN ${fromIso(text, hasZone(text), type, dialect)} END
      ELSE ${plainEpoch(`try_cast(${text} AS DOUBLE)`, type, dialect, text)} END`,
  ];
  if (dialect.thorough) {
    const small = type === 'DATE' && !epoch ? 'NULL' : fromEpoch(`try_cast(${text} AS DOUBLE)`, type, dialect, text);
    const spelled = having('iso', isoText(text, dialect), (iso) => fromIso(iso, hasZone(iso), type, dialect));
    attempts.push(`CASE WHEN ${text} IS NOT NULL THEN coalesce(${spelled}, ${small}) END`);
  }
  const value = `coalesce(${attempts.join(', ')})`;
  if (type !== 'TIMESTAMP_NS') return value;
  const nanos = `regexp_extract(${text}, '^(?:.*:\\d\\d[.,]\\d{6}|\\d{16})(\\d{1,3})', 1)`;
  return `try(make_timestamp_ns(epoch_us(${value}) * 1000 + rpad(${nanos}, 3, '0')::INTEGER))`;
}

/** The commonest spellings. At its full length, a format cannot take 24 for a year. */
function byLength(text: string, type: string, dialect: Dialect): string {
  const parsed = (format: string): string => `try_strptime(${text}, '${format}')`;
  // A DATE is the day as it is written.
  const utc = (format: string): string =>
    type === 'DATE'
      ? `${parsed(format)}::DATE`
      : fromInstant(`make_timestamptz(epoch_us(${parsed(format)}))`, type, dialect);
  const length = `strlen(${text})`;
  return `CASE WHEN ${length} = 20 THEN ${utc('%Y-%m-%dT%H:%M:%SZ')}
    WHEN ${length} = 24 THEN ${utc('%Y-%m-%dT%H:%M:%S.%gZ')}
    WHEN ${length} = 19 THEN ${fromLocal(parsed('%Y-%m-%d %H:%M:%S'), type, dialect)}
    WHEN ${length} = 26 THEN ${fromInstant(parsed('%d/%b/%Y:%H:%M:%S %z'), type, dialect)} END`;
}

/** A cast is trusted with these only: it takes 03/04/24 for the year 3, and drops what it does not know. */
const ISO = '\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?(Z| UTC|[-+][01]\\d(:?\\d\\d)?)?)?';

function hasZone(iso: string): string {
  return `regexp_matches(${iso}, ':.*[-+A-Z]')`;
}

function fromIso(iso: string, zoned: string, type: string, dialect: Dialect): string {
  if (type === ZONED) return `try_cast(${iso} AS TIMESTAMPTZ)`;
  if (type === 'DATE') return `try_cast(${iso} AS DATE)`;
  const local = fromLocal(`try_cast(${iso} AS TIMESTAMP)`, type, dialect);
  const instant = fromInstant(`try_cast(${iso} AS TIMESTAMPTZ)`, type, dialect);
  return dialect.utc ? instant : `CASE WHEN ${zoned} THEN ${instant} ELSE ${local} END`;
}

function byFormat(text: string, format: string, type: string, dialect: Dialect): string {
  const parsed = `try_strptime(${text}, ${literal(format)})`;
  const finite = `CASE WHEN isfinite(${parsed}) THEN ${parsed} END`;
  return /%z/i.test(format) ? fromInstant(finite, type, dialect) : fromLocal(finite, type, dialect);
}

/** An epoch that can be nothing else. Without `text`, only as far as a double is exact. */
export function plainEpoch(number: string, type: string, dialect: Dialect, text?: string): string {
  const value = fromEpoch(number, type, dialect, text);
  const { epoch } = dialect.options;
  // The times of this era in the usual units come first, at a fraction of the cost.
  const usual = (epoch ? [epoch] : (['ms', 's'] as const)).map((unit) => {
    const scale = MICROS_PER[unit];
    const instant = fromInstant(`make_timestamptz((${number} * ${scale}::DOUBLE)::BIGINT)`, type, dialect);
    return `WHEN ${number} BETWEEN ${1e14 / scale}::DOUBLE AND ${9e15 / Math.max(scale, 1)}::DOUBLE THEN ${instant}`;
  });
  return `CASE ${usual.join(' ')} ${epoch ? 'ELSE' : `WHEN NOT ${looksLikeDate(number)} THEN`} ${value} END`;
}

function fromEpoch(number: string, type: string, dialect: Dialect, text: string | undefined): string {
  const { epoch } = dialect.options;
  const size = `abs(${number})`;
  const scale = epoch
    ? `${MICROS_PER[epoch]}::DOUBLE`
    : `CASE WHEN ${size} < 1e11 THEN 1e6 WHEN ${size} < 1e14 THEN 1e3 WHEN ${size} < 1e17 THEN 1e0 ELSE 1e-3 END`;
  const near = `try_cast(${number} * ${scale} AS BIGINT)`;
  const exact = `CASE WHEN ${scale} < 1 THEN try_cast(${text} AS BIGINT) // 1000 ELSE try(${text}::DECIMAL(38, 6) * ${scale}::INTEGER)::BIGINT END`;
  const micros = `CASE WHEN ${size} * ${scale} < ${2 ** 53} AND ${size} < ${2 ** 53} THEN ${near}
    WHEN ${size} * ${scale} < 2.534023008e17 THEN ${text === undefined ? 'NULL' : exact} END`;
  return fromInstant(`make_timestamptz(${micros})`, type, dialect);
}

/** A type without a zone holds the time that the project's clocks showed. */
function fromInstant(instant: string, type: string, dialect: Dialect): string {
  if (type === ZONED) return instant;
  return fromLocal(dialect.utc ? `make_timestamp(epoch_us(${instant}))` : `(${instant})::TIMESTAMP`, type, dialect);
}

function fromLocal(local: string, type: string, { utc }: Dialect): string {
  if (type === ZONED && utc) return `make_timestamptz(epoch_us(${local}))`;
  return `try_cast(${local} AS ${type === 'TIMESTAMP_NS' ? 'TIMESTAMP' : type})`;
}
