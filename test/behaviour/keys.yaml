now: 2026-01-01T12:00:00Z
tests:
  - name: a table keeps the last row to arrive for each key
    sql: |
      CREATE TABLE t (id INTEGER PRIMARY KEY, x INTEGER);
      CREATE VIEW total AS SELECT count(*) AS n, max(x) AS top FROM t;
    steps:
      - { expect: total, rows: [{ n: 0, top: null }] }
      - { push: t, columns: [id, x], rows: [[1, 5], [2, 1], [1, 9]] }
      - { expect: total, rows: [{ n: 2, top: 9 }] }
      - restart
      - { push: t, rows: [{ id: 1 }, { x: 3 }], receipt: { accepted: 1, rejected: 1 } }
      - { expect: t, columns: [id, x], rows: [[1, null], [2, 1]] }
      - { expect: total, rows: [{ n: 2, top: 1 }] }

  - name: the latest row wins whenever it arrives, and the last to arrive breaks a tie
    sql: |
      CREATE TABLE t (id INTEGER PRIMARY KEY, x VARCHAR, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
      CREATE STREAM e (id INTEGER, x VARCHAR, ts TIMESTAMPTZ);
      CREATE VIEW latest AS SELECT DISTINCT ON (id) * FROM e ORDER BY id, ts DESC;
      CREATE VIEW numbered AS FROM e QUALIFY row_number() OVER (PARTITION BY id ORDER BY ts DESC) = 1;
    steps:
      - push: t
        rows: &first
          - { id: 1, x: first, ts: 2026-01-01T10:00:00Z }
          - { id: 1, x: tied, ts: 2026-01-01T10:00:00Z }
          - { id: 2, x: first, ts: 2026-01-01T10:00:00Z }
      - { push: e, rows: *first }
      - restart
      - push: t
        rows: &second
          - { id: 1, x: stale, ts: 2026-01-01T09:00:00Z }
          - { id: 2, ts: 2026-01-01T10:00:00Z }
      - { push: e, rows: *second }
      - { expect: t, rows: &winners [{ id: 1, x: tied }, { id: 2, x: null }] }
      - { expect: latest, rows: *winners }
      - { expect: numbered, rows: *winners }
      - verify
      - rebuild
      - { expect: latest, rows: *winners }

  - name: a stream's primary key keeps the first row, and rejects the repeats
    sql: CREATE STREAM e (a INTEGER, b VARCHAR, x INTEGER CHECK (x > 0), PRIMARY KEY (a, b));
    steps:
      - push: e
        columns: [a, b, x]
        rows: [[1, p, 1], [1, p, 2], [1, q, 0], [1, q, 3]]
        receipt: { accepted: 2, rejected: 2 }
      - restart
      - { push: e, columns: [a, b, x], rows: [[1, q, 4], [2, q, 5]], receipt: { accepted: 1, rejected: 1 } }
      - { expect: e, rows: [{ x: 1 }, { x: 3 }, { x: 5 }] }
      - rejects: e
        rows: [{ raw: { contains: "2" } }, { raw: { contains: "0" } }, { raw: { contains: "4" } }]

  - name: a group's row is replaced under its key, and equal rows without a key stay apart
    sql: |
      CREATE STREAM e (k VARCHAR);
      CREATE VIEW keyed AS SELECT k, count(*) AS n FROM e GROUP BY k HAVING n < 3;
      CREATE VIEW unkeyed AS SELECT count(*) AS n FROM e GROUP BY k;
    steps:
      - subscribe: keyed
      - subscribe: unkeyed
      - { push: e, rows: [{ k: a }, { k: null }] }
      - { changes: keyed, upsert: [{ k: a, n: 1 }, { k: null, n: 1 }] }
      - { changes: unkeyed, upsert: [{ n: 1 }, { n: 1 }] }
      - restart
      - { changes: unkeyed }
      - { push: e, rows: [{ k: a }, { k: a }, { k: null }] }
      - { changes: keyed, upsert: [{ k: null, n: 2 }], remove: [{ k: a }] }
      - { expect: unkeyed, rows: [{ n: 3 }, { n: 2 }] }

  - name: when the leader's rows are deleted, the 11th enters the top 10
    sql: |
      CREATE STREAM e (name VARCHAR, points INTEGER, ts TIMESTAMPTZ DEFAULT now(), WATERMARK FOR ts AS ts);
      CREATE VIEW ranked AS
      SELECT window_end, name, sum(points) AS total FROM TUMBLE(e, ts, INTERVAL 1 MINUTE) GROUP BY window_end, name
      QUALIFY row_number() OVER (PARTITION BY window_end ORDER BY total DESC) <= 10;
      CREATE VIEW limited AS SELECT name, sum(points) AS total FROM e GROUP BY name ORDER BY total DESC LIMIT 10;
    steps:
      - push: e
        columns: [name, points]
        rows: [[a, 6], [a, 6], [b, 11], [c, 10], [d, 9], [e, 8], [f, 7], [g, 6], [h, 5], [i, 4], [j, 3], [k, 2], [l, 1]]
      - advance: 1 hour
      - subscribe: ranked
      - subscribe: limited
      - { delete: e, where: name = 'a' }
      - { changes: ranked, upsert: [{ name: k, total: 2 }], remove: [{ name: a, total: 12 }] }
      - { changes: limited, upsert: [{ name: k, total: 2 }], remove: [{ name: a, total: 12 }] }
      - restart
      - { changes: ranked }
      - verify

  - name: a leader whose score falls leaves the top
    sql: |
      CREATE TABLE scores (name VARCHAR PRIMARY KEY, points INTEGER);
      CREATE VIEW best AS FROM scores ORDER BY points DESC LIMIT 2;
    steps:
      - { push: scores, columns: [name, points], rows: [[a, 3], [b, 2], [c, 1]] }
      - { expect: best, rows: [{ name: a }, { name: b }] }
      - { push: scores, rows: [{ name: a, points: 0 }] }
      - { expect: best, rows: [{ name: b }, { name: c }] }

  - name: deleting a key's latest row brings back the one before
    sql: |
      CREATE STREAM e (id INTEGER, x INTEGER);
      CREATE VIEW highest AS SELECT DISTINCT ON (id) * FROM e ORDER BY id, x DESC;
    steps:
      - { push: e, columns: [id, x], rows: [[1, 1], [1, 2], [1, null]] }
      - { expect: highest, rows: [{ x: 2 }] }
      - { delete: e, where: x = 2 }
      - { expect: highest, rows: [{ x: 1 }] }
      - { expect: e, rows: [{ x: 1 }, { x: null }] }
