// Each view is written twice from the same choices: for Freshet, and as plain DuckDB for the oracle.

type Unit = 'SECOND' | 'DAY' | 'WEEK' | 'MONTH';

/** A calendar window slides by one unit. */
export type Window = { unit: Unit; slide: number; size: number } | { gap: number; keys: string[] };

export interface Dialect {
  /** A FROM item: the relation's `columns`, then `window_start` and `window_end`. */
  windows(relation: string, columns: string[], time: string, window: Window): string;
  /** A stream, and the ORDER BY terms that put the last of its tying rows to arrive first. */
  arrivals(stream: string): { from: string; ties: string };
  /** A stream of which an ASOF join sees only the last row to arrive for the same values. */
  lastOf(stream: string, same: string[]): string;
}

export const freshet: Dialect = {
  windows(relation, _, time, window) {
    if ('gap' in window)
      return `SESSION(${[relation, time, `INTERVAL ${window.gap} SECOND`, ...window.keys].join(', ')})`;
    const [slide, size] = [window.slide, window.size].map((count) => `INTERVAL ${count} ${window.unit}`);
    return slide === size ? `TUMBLE(${relation}, ${time}, ${size})` : `HOP(${relation}, ${time}, ${slide}, ${size})`;
  },
  arrivals: (stream) => ({ from: stream, ties: '' }),
  lastOf: (stream) => stream,
};

export const plain: Dialect = {
  windows(relation, columns, time, window) {
    const rows = `(SELECT ${columns.map((name) => `${name}, `).join('')}${time} AS moment FROM ${relation} WHERE ${time} IS NOT NULL)`;
    const list = columns.map((name) => `${name}, `).join('');
    if ('gap' in window) {
      const gap = `INTERVAL ${window.gap} SECOND`;
      const ordered = `PARTITION BY ${[...window.keys, 'true'].join(', ')} ORDER BY moment`;
      const session = `PARTITION BY ${[...window.keys, 'session'].join(', ')}`;
      return `(SELECT ${list}min(moment) OVER (${session}) AS window_start, max(moment) OVER (${session}) + ${gap} AS window_end
        FROM (SELECT *, count(*) FILTER (moment >= previous + ${gap}) OVER (${ordered}) AS session
          FROM (SELECT *, lag(moment) OVER (${ordered}) AS previous FROM ${rows})))`;
    }
    const { unit, slide, size } = window;
    const newest = `floor(epoch_us(moment) / ${slide * 1e6})::BIGINT`;
    const begins =
      unit === 'SECOND'
        ? `to_timestamp((${newest} - back) * ${slide})`
        : `date_trunc('${unit}', moment) - INTERVAL (back) ${unit}`;
    return `(SELECT ${list}window_start, window_end FROM (
      SELECT *, ${begins} AS window_start, window_start + INTERVAL ${size} ${unit} AS window_end
      FROM (SELECT *, unnest(range(${Math.ceil(size / slide)})) AS back FROM ${rows})) WHERE moment < window_end)`;
  },
  arrivals: (stream) => ({ from: `${stream}_rows`, ties: ', seq DESC' }),
  lastOf: (stream, same) =>
    `(SELECT DISTINCT ON (${same.join(', ')}) * EXCLUDE (seq) FROM ${stream}_rows ORDER BY seq DESC)`,
};
