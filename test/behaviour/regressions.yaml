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
