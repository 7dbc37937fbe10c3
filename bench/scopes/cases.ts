export interface Case {
  name: string;
  /** The view under test. Its `turn` is the newest turn among the rows that a result row comes from. */
  select: string;
  /** The same rows in plain DuckDB, where that takes other SQL. */
  oracle?: string;
  /** What `events` is, when it is not a plain stream. */
  events?: 'table' | 'unique stream';
  /** A second input, loaded beforehand. */
  other?: 'items' | 'quotes';
}

const totals = 'count(*) AS n, sum(amount)::BIGINT AS total, max(turn) AS turn';
const minute = 'time_bucket(INTERVAL 1 MINUTE, ts)';
const perWindow = (windows: string): string =>
  `SELECT window_start, window_end, kind, ${totals} FROM ${windows} GROUP BY window_start, window_end, kind`;
const tumble = perWindow('TUMBLE(events, ts, INTERVAL 1 MINUTE)');
const plainTumble = perWindow(
  `(SELECT *, ${minute} AS window_start, window_start + INTERVAL 1 MINUTE AS window_end FROM events)`,
);
const topOfWindow = 'QUALIFY row_number() OVER (PARTITION BY window_end ORDER BY total DESC, kind) <= 3';
const latest = 'SELECT DISTINCT ON (item) * FROM events ORDER BY item, ts DESC';
const priced = 'SELECT e.id, e.item, e.turn, q.price FROM events e';

export const cases: Case[] = [
  { name: 'filter', select: 'SELECT id, amount * 2 AS doubled, turn FROM events WHERE kind < 5' },
  { name: 'unnest', select: 'SELECT id, unnest([kind, amount]) AS part, turn FROM events' },
  {
    name: 'union-all',
    select: 'SELECT item, amount, turn FROM events UNION ALL SELECT item, price, 0 FROM quotes',
    other: 'quotes',
  },
  { name: 'group-by', select: `SELECT item, ${totals} FROM events GROUP BY item` },
  { name: 'tumble', select: tumble, oracle: plainTumble },
  {
    name: 'hop',
    select: perWindow('HOP(events, ts, INTERVAL 1 MINUTE, INTERVAL 3 MINUTE)'),
    oracle: perWindow(`(
      SELECT *, (${minute}::TIMESTAMP - to_minutes(back)) AS window_start, window_start + INTERVAL 3 MINUTE AS window_end
      FROM events, range(3) AS hops(back))`),
  },
  { name: 'distinct-on', select: latest },
  { name: 'row-number', select: 'FROM events QUALIFY row_number() OVER (PARTITION BY item ORDER BY ts DESC) = 1' },
  { name: 'table', select: 'FROM events', oracle: latest, events: 'table' },
  { name: 'top-n', select: 'FROM events QUALIFY row_number() OVER (PARTITION BY item ORDER BY amount DESC, id) <= 3' },
  { name: 'top-n-window', select: `${tumble} ${topOfWindow}`, oracle: `${plainTumble} ${topOfWindow}` },
  { name: 'lag', select: 'SELECT id, turn, lag(amount) OVER (PARTITION BY item ORDER BY ts) AS previous FROM events' },
  {
    name: 'inner-join',
    select: 'SELECT e.id, e.turn, i.label FROM events e JOIN items i ON e.item = i.item',
    other: 'items',
  },
  { name: 'outer-join', select: `${priced} LEFT JOIN quotes q ON e.item = q.item`, other: 'quotes' },
  {
    name: 'interval-join',
    select: `${priced} JOIN quotes q ON e.item = q.item AND q.ts BETWEEN e.ts - INTERVAL 1 MINUTE AND e.ts`,
    other: 'quotes',
  },
  { name: 'asof-join', select: `${priced} ASOF JOIN quotes q ON e.item = q.item AND e.ts >= q.ts`, other: 'quotes' },
  {
    name: 'session',
    select: `
      SELECT item, window_start, window_end, ${totals} FROM SESSION(events, ts, INTERVAL 1 HOUR, item)
      GROUP BY item, window_start, window_end`,
    oracle: `
      SELECT item, min(ts) AS window_start, max(ts) + INTERVAL 1 HOUR AS window_end, ${totals}
      FROM (
        SELECT *, count(*) FILTER (pause >= 3600000) OVER (PARTITION BY item ORDER BY ts) AS visit
        FROM (
          SELECT *, epoch_ms(ts) - lag(epoch_ms(ts)) OVER (PARTITION BY item ORDER BY ts) AS pause
          FROM events WHERE item IN (SELECT item FROM events WHERE turn > 0)))
      GROUP BY item, visit`,
  },
  { name: 'primary-key', select: 'SELECT id, turn FROM events', events: 'unique stream' },
];

export function pipeline({ select, events, other }: Case): string {
  const watermark = 'ts TIMESTAMPTZ, WATERMARK FOR ts AS ts - INTERVAL 1 MINUTE';
  const others = {
    items: 'CREATE TABLE items (item BIGINT PRIMARY KEY, label VARCHAR);',
    quotes: `CREATE STREAM quotes (item BIGINT, price BIGINT, ${watermark});`,
  };
  return `
    CREATE ${events === 'table' ? 'TABLE' : 'STREAM'} events (
      id BIGINT ${events === 'unique stream' ? 'PRIMARY KEY' : ''},
      item BIGINT ${events === 'table' ? 'PRIMARY KEY' : ''},
      kind BIGINT, amount BIGINT, turn BIGINT, ${watermark});
    ${other ? others[other] : ''}
    CREATE VIEW result AS ${select};
    -- Equally small however many rows are stored, so that reading it costs the same.
    CREATE VIEW touched AS SELECT * FROM result WHERE turn > 0;`;
}
