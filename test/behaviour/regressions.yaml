now: 2026-01-01T12:00:00Z
tests:
  - name: a subquery's count is not the outer query's
    sql: |
      CREATE STREAM e (k INTEGER);
      CREATE VIEW frequent AS SELECT k FROM e GROUP BY k HAVING count(*) > (SELECT count(*) / 2 FROM e);
    steps:
      - { push: e, columns: [k], rows: [[1], [1], [2]] }
      - { expect: frequent, rows: [{ k: 1 }] }

  - name: rows that tie stay peers where a window function asks for peers
    sql: |
      CREATE STREAM e (k INTEGER, x INTEGER);
      CREATE VIEW peers AS SELECT
        sum(x) OVER (ORDER BY k ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE GROUP) AS others,
        first_value(x IGNORE NULLS) OVER (ORDER BY k) AS first
      FROM e;
    steps:
      - { push: e, columns: [k, x], rows: [[1, null], [1, 5], [2, 7]] }
      - { expect: peers, columns: [others, first], rows: [[7, 5], [7, 5], [5, 5]] }

  - name: a row that exists only while a join's sides change fails no view
    sql: |
      CREATE STREAM e (k INTEGER, x INTEGER);
      CREATE VIEW above AS SELECT x - low AS gap FROM e JOIN (SELECT k, min(x) AS low FROM e GROUP BY k) USING (k);
      CREATE VIEW roots AS SELECT sqrt(gap::UINTEGER) AS root FROM above;
      CREATE VIEW total AS SELECT sum(root) AS total FROM roots;
      CREATE VIEW direct AS SELECT sqrt((x - (SELECT min(x) FROM e))::UINTEGER) AS root FROM e;
    steps:
      - { push: e, rows: [{ k: 1, x: 9 }] }
      - subscribe: total
      - { push: e, rows: [{ k: 1, x: 5 }] }
      - { expect: direct, rows: [{ root: 0 }, { root: 2 }] }
      - { changes: total, upsert: [{ total: 2 }] }
      - restart
      - { push: e, rows: [{ k: 1, x: 5 }, { k: 1, x: 14 }] }
      - { changes: total, upsert: [{ total: 5 }] }
      - verify

  - name: a row that stays in a join's result does fail the view, until it is replaced
    sql: |
      CREATE STREAM e (k INTEGER);
      CREATE TABLE t (k INTEGER PRIMARY KEY, x INTEGER);
      CREATE VIEW roots AS SELECT sqrt(x::UINTEGER) AS root FROM e JOIN t USING (k);
    steps:
      - { push: e, rows: [{ k: 1 }] }
      - { push: t, rows: [{ k: 1, x: -4 }] }
      - { expect: roots, error: out of range }
      - { delete: t, where: x < 0 }
      - { push: t, rows: [{ k: 1, x: 4 }] }
      - { expect: roots, rows: [{ root: 2 }] }

  - name: a sink that retention would rob of rows is refused
    sql: |
      CREATE STREAM a (k INTEGER) WITH (retention = '1 day');
      CREATE STREAM b (k INTEGER);
      CREATE VIEW first_side AS SELECT k FROM a LEFT JOIN b USING (k);
      CREATE VIEW second_side AS SELECT k FROM b JOIN a USING (k);
      CREATE VIEW padded AS SELECT k FROM a FULL JOIN b USING (k);
      CREATE VIEW mixed AS FROM a UNION ALL FROM b;
      CREATE SINK copy FROM first_side WITH (connector = 'lake', path = 'out');
    steps:
      - { edit: { replace: FROM first_side, with: FROM second_side }, error: would lose data }
      - { edit: { add: "CREATE SINK s FROM padded WITH (connector = 'lake', path = 's');" }, error: '"padded" leave' }
      - { edit: { add: "CREATE SINK t FROM mixed WITH (connector = 'lake', path = 't');" }, error: '"mixed" leave' }

  - name: a ROLLUP within windows has windows, and one over them has none
    now: 2026-01-01T10:00:30Z
    sql: |
      CREATE STREAM e (k VARCHAR, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
      CREATE VIEW v WITH (retention = '1 hour') AS
      SELECT window_start, k, count(*) AS n FROM TUMBLE(e, ts, INTERVAL 1 MINUTE) GROUP BY window_start, ROLLUP (k);
      CREATE VIEW bounds AS
      SELECT window_start, count(*) AS n FROM TUMBLE(e, ts, INTERVAL 1 MINUTE) GROUP BY window_end, ROLLUP (window_start);
      CREATE VIEW keyed AS SELECT window_start, k, count(*) AS n FROM TUMBLE(e, ts, INTERVAL 1 MINUTE) GROUP BY ALL;
      CREATE VIEW above AS SELECT k, sum(n) AS n FROM keyed GROUP BY window_start, ROLLUP (k);
      CREATE VIEW starts AS SELECT window_start, sum(n) AS n FROM bounds GROUP BY window_start;
    steps:
      - { push: e, columns: [k, ts], rows: [[a, 2026-01-01T09:59:00Z], [a, 2026-01-01T10:00:10Z]] }
      - subscribe: v
      - { push: e, rows: [{ k: b, ts: 2026-01-01T09:59:30Z }] }
      - { changes: v, upsert: [{ k: b, n: 1 }, { k: null, n: 2 }] }
      - { query: FROM LAST_WINDOW(v), columns: [k, n], rows: [[a, 1], [b, 1], [null, 2]] }
      - { query: FROM LAST_WINDOW(above), columns: [k, n], rows: [[a, 1], [b, 1], [null, 2]] }
      - { query: FROM starts WHERE window_start IS NULL, rows: [{ n: 3 }] }
      - advance: 1 hour
      - { expect: v, columns: [k, n], rows: [[a, 1], [null, 1]] }
      - { push: e, rows: [{ k: a, ts: 2026-01-01T09:59:30Z }] }
      - restart
      - verify

  - name: a generated column follows its macro and the time zone
    sql: |
      SET TimeZone = 'UTC';
      CREATE MACRO scaled(x) AS x * 2;
      CREATE STREAM e (x INTEGER, ts TIMESTAMPTZ, z INTEGER AS (y / 3), y INTEGER AS (scaled(x)), h INTEGER AS (hour(ts)));
      CREATE VIEW v AS SELECT sum(y) AS y, sum(z) AS z, max(h) AS h FROM e;
    steps:
      - { push: e, rows: [{ x: 1, ts: 2025-01-01T00:00:00Z }] }
      - { expect: v, rows: [{ y: 2, z: 1, h: 0 }] }
      - edit: { replace: x * 2, with: x * 5 }
      - { expect: v, rows: [{ y: 5, z: 2, h: 0 }] }
      - edit: { replace: UTC, with: Asia/Tokyo }
      - { expect: v, rows: [{ y: 5, z: 2, h: 9 }] }

  - name: an unnamed column keeps its name whatever the parameters
    sql: |
      CREATE QUERY united(n INTEGER) AS SELECT $n UNION ALL SELECT 0;
      CREATE QUERY nested(n INTEGER) AS FROM (SELECT $n);
    steps:
      - { expect: united, parameters: { n: 7 }, rows: [{ $n: 7 }, { $n: 0 }] }
      - { expect: nested, parameters: { n: 7 }, rows: [{ $n: 7 }] }

  - name: a view or a query cannot take a reserved column name
    sql: CREATE STREAM e (x INTEGER);
    steps:
      - { edit: { add: CREATE VIEW v AS SELECT x AS _at FROM e; }, error: '"_at" is reserved' }
      - { edit: { add: CREATE QUERY q() AS SELECT x AS _id FROM e; }, error: '"_id" is reserved' }
