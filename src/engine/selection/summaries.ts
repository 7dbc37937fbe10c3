import type { Summary } from '../../api.ts';
import type { Column } from '../../sql/database.ts';
import { identifier } from '../../sql/quote.ts';
import { isNumeric, isTemporal } from '../../sql/types.ts';
import { causeOf, requireRejects } from './causes.ts';
import { type FindColumn, requireType } from './columns.ts';
import { largestColumns, largestRows } from './largest.ts';
import { totals } from './totals.ts';

/** A summary as SQL over a SELECT of named columns. */
export interface Summarizer {
  /** The columns that it reads. */
  reads: string[];
  /** Its own rows, unless it picks some of those that it is given and adds columns to them. */
  result: { columns: Column[]; key: string[] } | { added: Column[] };
  /** As in `ReadOptions`. */
  order: string[];
  select(rows: string): string;
}

const skipped: Column = { name: '_skipped', type: 'BIGINT' };

export function summarizer(
  summary: Summary,
  find: FindColumn,
  relation: { name: string; columns: Column[] },
): Summarizer {
  const named = (name: string): Column => find(name, 'to sum up');
  const amount = (name: string): Column => {
    requireType(named(name), isNumeric, 'a summary needs a column of numbers');
    return named(name);
  };
  switch (summary.kind) {
    case 'values':
      return values(named(summary.column));
    case 'causes':
      requireRejects(relation.name);
      return causes(relation.columns);
    case 'totals':
      return { ...totals(summary, { named, amount }), order: [] };
    case 'bins':
      return bins(amount(summary.x), summary.bins, summary.weight === undefined ? undefined : amount(summary.weight));
    case 'thinned': {
      const { x, y, by, stacked = false, pixels, top } = summary;
      const axis = isTemporal(named(x).type) ? named(x) : amount(x);
      const [ys, series] = [y.map(amount), by === undefined ? undefined : named(by)];
      const all = thinned(axis, ys, series, stacked, pixels);
      if (!series || !top) return all;
      const { count, additive = false } = top;
      const largest = { x: axis, ys, by: series, count, additive, rest: stacked && additive };
      const result = { added: [...largestColumns, skipped] };
      return { ...all, result, select: (rows) => all.select(largestRows(rows, largest)) };
    }
  }
}

function values({ name, type }: Column): Summarizer {
  const value = identifier(name);
  const columns = [
    { name: 'value', type },
    { name: 'count', type: 'BIGINT' },
  ];
  return {
    reads: [name],
    result: { columns, key: ['value'] },
    order: ['-count', 'value'],
    select: (rows) =>
      `SELECT ${value} AS value, count(*) AS count FROM (${rows}) WHERE ${value} IS NOT NULL GROUP BY 1`,
  };
}

/** The first column names the stream or the sink. All are read, so that a search looks in each. */
function causes(all: Column[]): Summarizer {
  const [text, time] = ['VARCHAR', 'TIMESTAMP WITH TIME ZONE'];
  const types = { name: text, cause: text, count: 'BIGINT', first: time, last: time };
  return {
    reads: all.map(({ name }) => name),
    result: { columns: Object.entries(types).map(([name, type]) => ({ name, type })), key: ['name', 'cause'] },
    order: ['-count'],
    // Reasons repeat, and the patterns are what costs.
    select: (
      rows,
    ) => `SELECT name, ${causeOf('reason')} AS cause, sum(n)::BIGINT AS count, min(earliest) AS "first", max(latest) AS "last"
FROM (SELECT ${identifier((all[0] as Column).name)} AS name, reason, count(*) AS n, min(arrived) AS earliest, max(arrived) AS latest FROM (${rows}) GROUP BY ALL)
GROUP BY ALL`,
  };
}

/** The width is the least of 1, 2 or 5 times a power of ten that needs no more than `count` bins, and whose edges differ in 14 digits. */
function bins(x: Column, count: number, weight: Column | undefined): Summarizer {
  // 0.3 / 0.1 is just under 3.
  const bin = (value: string): string => `floor(${value} / width + 1e-9)`;
  const edge = (index: string): string => `printf('%.14g', ${index} * width)::DOUBLE`;
  const columns = ['low', 'high', 'count'].map((name) => ({ name, type: 'DOUBLE' }));
  return {
    reads: [x.name, ...(weight ? [weight.name] : [])],
    result: { columns, key: ['low'] },
    order: ['low'],
    select: (rows) => `WITH __points AS NOT MATERIALIZED (
  SELECT ${identifier(x.name)}::DOUBLE AS __x, ${weight ? identifier(weight.name) : 1} AS __weight FROM (${rows}) WHERE isfinite(__x)
), __scale AS (
  SELECT min(width) AS width FROM (
    SELECT low, high, unnest([1, 2, 5, 10, 20, 50]) * 10 ** floor(log10(greatest(coalesce(nullif(high - low, 0), nullif(abs(high), 0), ${count}) / ${count}, abs(high) * 1e-12))) AS width
    FROM (SELECT min(__x) AS low, max(__x) AS high FROM __points)
  ) WHERE ${bin('high')} - ${bin('low')} < ${count}
)
SELECT ${edge('bin')} AS low, ${edge('(bin + 1)')} AS high, coalesce(sum(__weight), 0)::DOUBLE AS count
FROM (SELECT *, ${bin('__x')} AS bin FROM __points, (SELECT ${x.type.includes('INT') ? 'greatest(width, 1)' : 'width'} AS width FROM __scale)) GROUP BY bin, width`,
  };
}

/** A series of up to this many rows is given whole. */
export const wholeRows = (pixels: number): number => 2 * pixels;

/**
 * M4 (Jugel and others, 2014): the first, last, least and greatest point of each pixel draw the same line as all.
 * A stretch is a power of two wide and counts from zero, so a new row leaves the other stretches as they are.
 */
function thinned(x: Column, ys: Column[], by: Column | undefined, stacked: boolean, pixels: number): Summarizer {
  const place = isTemporal(x.type) ? `epoch_us(${identifier(x.name)})::DOUBLE` : `${identifier(x.name)}::DOUBLE`;
  const amounts = ys.map(({ name }) => identifier(name));
  const series = by && !stacked ? identifier(by.name) : '0';
  const heights = stacked ? [amounts.map((y) => `coalesce(sum(${y}), 0)`).join(' + ')] : amounts;
  // Ties go by x, or the same rows would give other picks each time.
  const extremes = heights.flatMap((_, index) =>
    ['min', 'max'].map((end) => `arg_${end}(__x, (__y${index}, __x)) FILTER (__y${index} IS NOT NULL)`),
  );
  const first = (order: string): string => `row_number() OVER (PARTITION BY __series, __x ORDER BY ${order}) = 1`;
  // Any number of rows may share one x.
  const peers = stacked
    ? ''
    : `\nQUALIFY __width IS NULL OR ${amounts.flatMap((y) => [first(`${y}, __rows`), first(`${y} DESC, __rows`)]).join(' OR ')}`;
  return {
    reads: [x, ...ys, ...(by ? [by] : [])].map(({ name }) => name),
    result: { added: [skipped] },
    order: [x.name],
    select: (rows) =>
      pixels === Infinity
        ? `SELECT *, 0::BIGINT AS _skipped FROM (${rows}) WHERE isfinite(${place})`
        : `WITH __rows AS NOT MATERIALIZED (${rows}), __points AS NOT MATERIALIZED (
  SELECT ${series} AS __series, ${place} AS __x, ${stacked ? 'count(*)' : 1} AS __count, ${heights.map((y, index) => `${y} AS __y${index}`).join(', ')}
  FROM __rows WHERE isfinite(__x)${stacked ? ' GROUP BY __x' : ''}
), __scale AS (
  SELECT CASE WHEN sum(__count) > ${wholeRows(pixels)} THEN 2 ** round(log2(coalesce(nullif(max(__x) - min(__x), 0), 1) / ${pixels})) END AS __width FROM __points
), __placed AS NOT MATERIALIZED (
  SELECT *, coalesce(floor(__x / __width), __x) AS __pixel FROM __points, __scale
), __picks AS (
  SELECT __series, __pixel, list_sort([min(__x), max(__x), ${extremes.join(', ')}]) AS __xs FROM __placed GROUP BY ALL
), __kept AS (
  SELECT __series, __next AS __x, count(*) FILTER (__x < __next) AS _skipped FROM (
    SELECT p.__series, __x, list_filter(__xs, lambda kept: kept >= __x)[1] AS __next
    FROM __placed AS p JOIN __picks AS k ON p.__pixel = k.__pixel AND p.__series IS NOT DISTINCT FROM k.__series
  ) GROUP BY __series, __next
)
SELECT __rows.*, _skipped FROM __rows JOIN (FROM __kept, __scale) ON ${place} = __x AND ${series} IS NOT DISTINCT FROM __series${peers}`,
  };
}
