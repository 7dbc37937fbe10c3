import { type Dialect, having, trimmed } from './dialect.ts';

export function toInteger(text: string, type: string, dialect: Dialect): string {
  // A cast alone would round 1.7 and take 0x10.
  const cast = `try_cast(${text} AS ${type})`;
  const plain = `CASE WHEN ${cast}::VARCHAR = ${text} THEN ${cast} END`;
  if (!dialect.thorough) return plain;
  const spelled = having('number', normalized(text, dialect), (number) => {
    // JSON's numbers with a point have been through a double already, and may have lost digits there.
    const json = dialect.format === 'json';
    return `CASE
      WHEN regexp_full_match(${number}, '[-+]?\\d+${json ? '' : '(\\.0*)?'}') THEN try_cast(split_part(${number}, '.', 1) AS ${type})
      WHEN ${json} OR contains(${number}, 'e') THEN ${wholeDouble(`try_cast(${number} AS DOUBLE)`, type)} END`;
  });
  return `coalesce(${plain}, CASE WHEN ${text} IS NOT NULL THEN ${spelled} END)`;
}

/** The integer that a double stands for beyond doubt. */
export function wholeDouble(double: string, type: string): string {
  return `CASE WHEN ${double} = trunc(${double}) AND abs(${double}) < ${2 ** 53} THEN try_cast(${double} AS ${type}) END`;
}

export function toFraction(text: string, type: string, dialect: Dialect): string {
  const comma = dialect.options.decimal_mark === ',';
  const cast = finite(`try_cast(${comma ? `replace(${text}, ',', '.')` : text} AS ${type})`, type);
  const plain = `CASE WHEN NOT contains(${text}, '_')${comma ? ` AND NOT contains(${text}, '.')` : ''} THEN ${cast} END`;
  if (!dialect.thorough) return plain;
  const spelled = having('number', `try_cast(${normalized(text, dialect)} AS ${type})`, (value) => finite(value, type));
  return `coalesce(${plain}, CASE
    WHEN regexp_full_match(${text}, '(?i) *[-+]?(nan|inf|infinity) *') THEN try_cast(${text} AS ${type})
    WHEN ${text} IS NOT NULL THEN ${spelled} END)`;
}

/** A cast makes infinity of a number that is too large. */
export function finite(value: string, type: string): string {
  return type.startsWith('DECIMAL') ? value : `CASE WHEN isfinite(${value}) THEN ${value} END`;
}

/** A number as people write it, rewritten as DuckDB reads it; NULL for what is not one, or could be two. */
function normalized(text: string, { options, format }: Dialect): string {
  const reading = (value: string, mark: string, groups: string): string => {
    const whole = `(\\d+|[1-9]\\d{0,2}([${groups}]\\d{3})+)`;
    const pattern = `[-+]?(${whole}([${mark}]\\d*)?|[${mark}]\\d+)(e[-+]?\\d+)?`;
    const digits = `replace(regexp_replace(${value}, '[${groups}]', '', 'g'), ',', '.')`;
    return `WHEN regexp_full_match(${value}, '${pattern}') THEN ${digits}`;
  };
  // Accountants write a negative number in brackets, or with its sign behind.
  const signed = `regexp_replace(replace(${trimmed(text)}, '−', '-'), '^\\((\\d.*)\\)$|^(\\d.*)-$', '-\\1\\2')`;
  return having('spelling', `lower(${signed})`, (value) => {
    const point = reading(value, '.', ",\\pZ''’");
    const comma = reading(value, ',', ".\\pZ''’");
    if (options.decimal_mark) return `CASE ${options.decimal_mark === '.' ? point : comma} END`;
    const ambiguous = `WHEN regexp_full_match(${value}, '${AMBIGUOUS_NUMBER}') THEN NULL`;
    return `CASE ${ambiguous} ${point} ${format === 'csv' ? comma : ''} END`;
  });
}

export const AMBIGUOUS_NUMBER = '[-+]?[1-9]\\d{0,2},\\d{3}';
