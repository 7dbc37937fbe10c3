now: 2026-01-01T10:00:30Z
sql: |
  CREATE STREAM e (x INTEGER, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts) WITH (retention = '1 hour');
  CREATE VIEW minutes AS
  SELECT window_start, window_end, sum(x) AS x FROM TUMBLE(e, ts, INTERVAL 1 MINUTE) GROUP BY ALL;
  CREATE VIEW total AS SELECT sum(x) AS x FROM minutes;
tests:
  - name: a rollup outlives its rows, through verify, rebuild and a restart
    steps:
      - { push: e, rows: &two [{ x: 1, ts: 2026-01-01T10:00:10Z }, { x: 2, ts: 2026-01-01T10:00:20Z }] }
      - advance: 3 hours
      - { expect: e, rows: [] }
      - { expect: minutes, rows: &frozen [{ window_start: 2026-01-01 10:00, x: 3 }] }
      - verify
      - rebuild
      - restart
      - { expect: minutes, rows: *frozen }
      - { push: e, rows: [{ x: 4, ts: 2026-01-01T13:00:20Z }] }
      - { expect: total, rows: [{ x: 7 }] }

  - name: a row for a frozen window is a reject
    steps:
      - { push: e, rows: *two }
      - advance: 3 hours
      - { push: e, rows: [{ x: 9, ts: 2026-01-01T10:00:15Z }], receipt: { accepted: 0, rejected: 1 } }
      - { rejects: e, rows: [{ reason: { contains: frozen } }] }
      - { expect: minutes, rows: *frozen }

  - name: an old row stays until its arrival is old too, and so does a reject
    steps:
      - push: e
        rows: [{ x: 1, ts: 2020-01-01T00:00:00Z }, { x: bad }]
        receipt: { accepted: 1, rejected: 1 }
      - advance: 59 minutes
      - { expect: e, rows: [{ x: 1 }] }
      - { rejects: e, rows: [{ raw: { contains: bad } }] }
      - advance: 2 hours
      - { expect: e, rows: [] }
      - { rejects: e, rows: [] }
      - { expect: total, rows: [{ x: 1 }] }

  - name: a row stays until its event time is old too
    steps:
      - { push: e, rows: [{ x: 1, ts: 2026-01-01T10:00:00Z }, { x: 2, ts: 2026-01-02T00:00:00Z }] }
      - advance: 3 hours
      - { expect: e, rows: [{ x: 2 }] }
      - { expect: total, rows: [{ x: 3 }] }

  - name: a window longer than the retention loses none of its rows
    sql: |
      CREATE STREAM e (x INTEGER, ts TIMESTAMPTZ DEFAULT now(), WATERMARK FOR ts AS ts) WITH (retention = '1 hour');
      CREATE VIEW days AS SELECT window_start, median(x) AS x FROM TUMBLE(e, ts, INTERVAL 1 DAY) GROUP BY ALL;
    steps:
      - { push: e, rows: [{ x: 1 }, { x: 2 }] }
      - advance: 5 hours
      - restart
      - { push: e, rows: [{ x: 9 }] }
      - advance: 2 days
      - { expect: e, rows: [] }
      - { expect: days, rows: [{ window_start: 2026-01-01, x: 2 }] }

  - name: a view or an edit that would lose data is refused
    steps:
      - { edit: { add: CREATE VIEW n AS SELECT count(*) FROM e }, error: lose }
      - { push: e, rows: *two }
      - advance: 3 hours
      - { edit: { replace: sum(x) AS x FROM TUMBLE, with: max(x) AS x FROM TUMBLE }, error: minutes }
      - { expect: minutes, rows: *frozen }

  - name: subscribers see a view's old windows go, and a view over it keeps them
    sql: |
      CREATE STREAM e (x INTEGER, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
      CREATE VIEW minutes WITH (retention = '10 minutes') AS
      SELECT window_start, window_end, sum(x) AS x FROM TUMBLE(e, ts, INTERVAL 1 MINUTE) GROUP BY ALL;
      CREATE VIEW total AS SELECT sum(x) AS x FROM minutes;
    steps:
      - { push: e, rows: *two }
      - subscribe: minutes
      - advance: 10 minutes
      - { changes: minutes }
      - advance: 1 minute
      - { changes: minutes, remove: [{ window_start: 2026-01-01 10:00 }] }
      - { expect: total, rows: [{ x: 3 }] }
      - { push: e, rows: [{ x: 4, ts: 2026-01-01T10:00:15Z }] }
      - { expect: minutes, rows: [] }
      - { expect: total, rows: [{ x: 7 }] }
      - restart
      - { expect: total, rows: [{ x: 7 }] }
      - verify

  - name: a view without windows expires rows by their event time
    sql: |
      CREATE STREAM e (id INTEGER, ts TIMESTAMPTZ DEFAULT now(), WATERMARK FOR ts AS ts);
      CREATE VIEW present WITH (retention = '10 minutes') AS SELECT DISTINCT ON (id) * FROM e ORDER BY id, ts DESC;
    steps:
      - { push: e, rows: [{ id: 1 }, { id: 2 }] }
      - advance: 6 minutes
      - { push: e, rows: [{ id: 2 }] }
      - subscribe: present
      - advance: 6 minutes
      - { changes: present, remove: [{ id: 1 }] }
      - { push: e, rows: [{ id: 1 }] }
      - { expect: present, rows: [{ id: 1 }, { id: 2 }] }

  - name: a running total, or one in a subquery, would shrink too
    steps:
      - edit: { add: "CREATE VIEW running AS SELECT sum(x) OVER (ORDER BY ts) AS x FROM e;" }
        error: '"running" would lose data'
      - edit: { add: "CREATE VIEW seen AS SELECT i, (SELECT count(*) FROM e WHERE x = i) AS n FROM range(3) r(i);" }
        error: '"seen" would lose data'
      - edit:
          add: |
            CREATE VIEW steps AS SELECT x - lag(x) OVER (ORDER BY ts) AS step FROM e;
            CREATE VIEW shares AS SELECT x / sum(x) OVER (PARTITION BY window_end) AS share FROM TUMBLE(e, e.ts, INTERVAL 1 MINUTE);
      - { push: e, rows: *two }
      - { expect: steps, rows: [{ step: null }, { step: 1 }] }
      - advance: 3 hours
      - { query: "SELECT round(share * 3) AS thirds FROM shares", rows: [{ thirds: 1 }, { thirds: 2 }] }

  - name: a view with frozen windows keeps its name
    steps:
      - { push: e, rows: *two }
      - advance: 3 hours
      - edit: { replace: "CREATE VIEW total", with: "-- CREATE VIEW total" }
      - edit: { replace: "VIEW minutes", with: "VIEW per_minute" }
        error: '"minutes" has frozen windows'
      - edit: { add: "CREATE VIEW per_minute AS FROM minutes;" }
      - { expect: per_minute, rows: *frozen }
