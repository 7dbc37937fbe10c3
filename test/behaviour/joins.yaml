now: 2026-01-01T12:00:00Z
sql: |
  CREATE TABLE stations (id INTEGER PRIMARY KEY, name VARCHAR);
  CREATE STREAM status (id INTEGER, bikes INTEGER);
  CREATE VIEW matched AS SELECT name, bikes FROM status JOIN stations USING (id);
  CREATE VIEW padded AS SELECT name, bikes FROM status LEFT JOIN stations USING (id);
  CREATE VIEW either AS SELECT name, bikes FROM status FULL JOIN stations USING (id);
  CREATE VIEW orphans AS SELECT bikes FROM status s WHERE NOT EXISTS (FROM stations t WHERE t.id = s.id);
  CREATE VIEW totals AS SELECT name, sum(bikes) AS bikes FROM matched GROUP BY name;
tests:
  - name: a status arrives before its station
    steps:
      - { push: status, rows: [{ id: 1, bikes: 4 }] }
      - { expect: matched, rows: [] }
      - { expect: padded, rows: [{ name: null, bikes: 4 }] }
      - { expect: orphans, rows: [{ bikes: 4 }] }
      - restart
      - { push: stations, rows: [{ id: 1, name: Quay }] }
      - { expect: matched, rows: &joined [{ name: Quay, bikes: 4 }] }
      - { expect: padded, rows: *joined }
      - { expect: either, rows: *joined }
      - { expect: orphans, rows: [] }

  - name: when a table row changes or goes, every joined row follows
    steps:
      - { push: stations, rows: [{ id: 1, name: Quay }] }
      - { expect: either, rows: [{ name: Quay, bikes: null }] }
      - { push: status, columns: [id, bikes], rows: [[1, 4], [1, 4], [null, 9]] }
      - subscribe: totals
      - { push: stations, rows: [{ id: 1, name: Pier }] }
      - { changes: totals, upsert: [{ name: Pier, bikes: 8 }], remove: [{ name: Quay }] }
      - { expect: either, columns: [name, bikes], rows: [[Pier, 4], [Pier, 4], [null, 9]] }
      - { delete: stations, where: id = 1 }
      - { expect: padded, columns: [name, bikes], rows: [[null, 4], [null, 4], [null, 9]] }
      - verify

  - name: an ASOF join gives the value at the time of the event, even if that arrives late
    sql: |
      CREATE STREAM rates (coin VARCHAR, rate INTEGER, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
      CREATE STREAM orders (id INTEGER, coin VARCHAR, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
      CREATE VIEW priced AS SELECT id, rate FROM orders o ASOF LEFT JOIN rates r ON o.coin = r.coin AND o.ts >= r.ts;
    steps:
      - push: orders
        columns: [id, coin, ts]
        rows:
          [
            [1, eur, 2026-01-01T08:00:00Z],
            [2, eur, 2026-01-01T09:00:00Z],
            [3, eur, 2026-01-01T10:00:00Z],
            [4, eur, 2026-01-01T11:30:00Z],
          ]
      - {
          push: rates,
          columns: [coin, rate, ts],
          rows: [[eur, 10, 2026-01-01T09:00:00Z], [eur, 30, 2026-01-01T11:00:00Z]],
        }
      - { expect: priced, columns: [id, rate], rows: [[1, null], [2, 10], [3, 10], [4, 30]] }
      - { push: rates, rows: [{ coin: eur, rate: 20, ts: 2026-01-01T09:30:00Z }] }
      - { expect: priced, columns: [id, rate], rows: [[1, null], [2, 10], [3, 20], [4, 30]] }
      - verify

  - name: an interval join matches a row that arrives long after its watermark
    sql: |
      CREATE STREAM views (ad INTEGER, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
      CREATE STREAM clicks (ad INTEGER, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
      CREATE VIEW outcome AS SELECT v.ts AS seen, c.ts AS clicked
      FROM views v LEFT JOIN clicks c ON v.ad = c.ad AND c.ts BETWEEN v.ts AND v.ts + INTERVAL 5 MINUTE;
    steps:
      - { push: views, columns: [ad, ts], rows: [[1, 2026-01-01T08:00:00Z], [1, 2026-01-01T11:00:00Z]] }
      - { push: clicks, rows: [{ ad: 1, ts: 2026-01-01T11:05:01Z }] }
      - advance: 1 day
      - { expect: outcome, rows: [{ clicked: null }, { clicked: null }] }
      - { push: clicks, rows: [{ ad: 1, ts: 2026-01-01T08:05:00Z }] }
      - {
          expect: outcome,
          columns: [seen, clicked],
          rows: [[2026-01-01 08:00, 2026-01-01 08:05], [2026-01-01 11:00, null]],
        }

  - name: a join of a stream with itself, and with a view of itself, counts each pair once
    sql: |
      CREATE STREAM e (k INTEGER, x INTEGER);
      CREATE VIEW pairs AS SELECT count(*) AS n FROM e a JOIN e b USING (k);
      CREATE VIEW means AS SELECT k, avg(x) AS mean FROM e GROUP BY k;
      CREATE VIEW above AS SELECT x FROM e JOIN means USING (k) WHERE x > mean;
    steps:
      - { push: e, columns: [k, x], rows: [[1, 1], [1, 3]] }
      - { expect: pairs, rows: [{ n: 4 }] }
      - { expect: above, rows: [{ x: 3 }] }
      - { push: e, rows: [{ k: 1, x: 20 }] }
      - { expect: pairs, rows: [{ n: 9 }] }
      - { expect: above, rows: [{ x: 20 }] }

  - name: one NULL empties NOT IN, and a late row changes its neighbour's lag
    sql: |
      CREATE STREAM e (k INTEGER, x INTEGER);
      CREATE STREAM banned (x INTEGER);
      CREATE VIEW allowed AS SELECT x FROM e WHERE x NOT IN (FROM banned);
      CREATE VIEW steps AS SELECT x, x - lag(x) OVER (PARTITION BY k ORDER BY x) AS step FROM e;
    steps:
      - { push: e, columns: [k, x], rows: [[1, 1], [1, 9]] }
      - { push: banned, rows: [{ x: 1 }] }
      - { expect: allowed, rows: [{ x: 9 }] }
      - { expect: steps, columns: [x, step], rows: [[1, null], [9, 8]] }
      - { push: banned, rows: [{ x: null }] }
      - { push: e, rows: [{ k: 1, x: 4 }] }
      - { expect: allowed, rows: [] }
      - { expect: steps, columns: [x, step], rows: [[1, null], [4, 3], [9, 5]] }
