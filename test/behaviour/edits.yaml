sql: |
  CREATE STREAM e (k VARCHAR, x INTEGER);
  CREATE MACRO scaled(n) AS n * 10;
  CREATE VIEW sums AS SELECT k, sum(scaled(x)) AS total FROM e GROUP BY k;
  CREATE VIEW top AS SELECT max(total) AS total FROM sums;
tests:
  - name: a new view fills from history, and a changed view or macro reaches its dependants
    steps:
      - { push: e, rows: &rows [{ k: a, x: 1 }, { k: a, x: 2 }, { k: b, x: 1 }] }
      - subscribe: sums
      - edit: { add: CREATE VIEW n AS SELECT count(*) AS n FROM e }
      - { expect: n, rows: [{ n: 3 }] }
      - edit: { replace: sum(scaled, with: max(scaled }
      - { changes: sums, upsert: [{ k: a, total: 20 }] }
      - edit: { replace: n * 10, with: n * 100 }
      - { expect: top, rows: [{ total: 200 }] }
      - verify

  - name: a broken edit shows its mistakes and changes nothing
    steps:
      - { push: e, rows: *rows }
      - { edit: { replace: scaled(x), with: scaled(y) }, error: "pipeline.sql:3" }
      - { push: e, rows: [{ k: b, x: 4 }] }
      - { expect: top, rows: [{ total: 50 }] }

  - name: columns may be added, dropped and widened
    steps:
      - { push: e, rows: [{ k: a, x: 1 }] }
      - edit: CREATE STREAM e (note VARCHAR, x BIGINT);
      - { push: e, rows: [{ note: new, x: 5000000000 }] }
      - { expect: e, rows: &widened [{ note: null, x: 1 }, { note: new, x: 5000000000 }] }
      - restart
      - { expect: e, rows: *widened }
      - { query: SELECT k FROM e, error: '"k"' }

  - name: a column may not be narrowed, nor become another kind
    steps:
      - { push: e, rows: *rows }
      - { edit: { replace: x INTEGER, with: x TINYINT }, error: TINYINT }
      - { edit: { replace: k VARCHAR, with: k DATE }, error: DATE }
      - { expect: top, rows: [{ total: 30 }] }

  - name: removing or renaming a stream deletes none of its history
    steps:
      - { push: e, rows: *rows }
      - edit: CREATE STREAM renamed (k VARCHAR, x INTEGER);
      - { expect: e, error: '"e"' }
      - restart
      - edit: CREATE STREAM e (k VARCHAR, x INTEGER);
      - { expect: e, rows: *rows }

  - name: rejects are taken in once their stream is mended
    steps:
      - { push: e, rows: [{ k: a, x: 5000000000 }, { k: b, x: many }], receipt: { rejected: 2 } }
      - edit: { replace: x INTEGER, with: x BIGINT }
      - { retry: e, receipt: { accepted: 1, rejected: 1 } }
      - { expect: sums, rows: [{ k: a, total: 50000000000 }] }
      - { rejects: e, rows: [{ raw: { contains: many } }] }
