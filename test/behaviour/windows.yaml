now: 2026-01-01T12:00:00Z
tests:
  - name: a window holds its start and not its end, and a row without a time is in none
    sql: |
      CREATE STREAM e (ts TIMESTAMPTZ);
      CREATE VIEW v AS SELECT window_start, window_end, count(*) AS n FROM TUMBLE(e, ts, INTERVAL 1 MINUTE) GROUP BY ALL;
    steps:
      - push: e
        columns: [ts]
        rows:
          [
            [2026-01-01T10:00:00Z],
            [2026-01-01T10:00:59.999999Z],
            [2026-01-01T10:01:00Z],
            [1969-12-31T23:59:59Z],
            [null],
          ]
      - expect: v
        columns: [window_start, window_end, n]
        rows:
          - [2026-01-01 10:00, 2026-01-01 10:01, 2]
          - [2026-01-01 10:01, 2026-01-01 10:02, 1]
          - [1969-12-31 23:59, 1970-01-01 00:00, 1]

  - name: windows align to the epoch, and have the type of their time column
    sql: |
      CREATE STREAM e (ts TIMESTAMP);
      CREATE VIEW v AS SELECT window_start, typeof(window_end) AS type FROM TUMBLE(e, ts, INTERVAL 7 HOUR);
    steps:
      - { push: e, rows: [{ ts: 1970-01-02 01:00:00 }] }
      - { expect: v, rows: [{ window_start: 1970-01-01 21:00, type: TIMESTAMP }] }

  - name: a hop puts a row in each window that holds it, whether or not the slide divides the size
    sql: |
      CREATE STREAM e (x INTEGER, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
      CREATE VIEW uneven AS
      SELECT window_start, sum(x) AS x FROM HOP(e, ts, INTERVAL 2 MINUTE, INTERVAL 5 MINUTE) GROUP BY window_start;
      CREATE VIEW gaps AS
      SELECT window_start, sum(x) AS x FROM HOP(e, ts, INTERVAL 2 MINUTE, INTERVAL 1 MINUTE) GROUP BY window_start;
    steps:
      - { push: e, rows: [{ x: 1, ts: 2026-01-01T10:04:00Z }] }
      - { push: e, rows: [{ x: 10, ts: 2026-01-01T10:05:00Z }] }
      - expect: uneven
        columns: [window_start, x]
        rows: [[2026-01-01 10:00, 1], [2026-01-01 10:02, 11], [2026-01-01 10:04, 11]]
      - { expect: gaps, rows: [{ window_start: 2026-01-01 10:04, x: 1 }] }

  - name: a late row revises a closed window, and the windows over it, also after a restart
    sql: |
      CREATE STREAM e (x INTEGER, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts - INTERVAL 5 SECOND);
      CREATE VIEW minutes AS
      SELECT window_start, window_end, sum(x) AS x, median(x) AS middle, count(DISTINCT x) AS kinds
      FROM TUMBLE(e, ts, INTERVAL 1 MINUTE) GROUP BY ALL;
      CREATE VIEW hours AS
      SELECT window_start, window_end, max(x) AS peak FROM TUMBLE(minutes, window_start, INTERVAL 1 HOUR) GROUP BY ALL;
    steps:
      - push: e
        columns: [x, ts]
        rows: [[1, 2026-01-01T08:10:00Z], [5, 2026-01-01T08:20:00Z], [2, 2026-01-01T11:59:00Z]]
      - subscribe: minutes
      - advance: 1 hour
      - { push: e, rows: [{ x: 1, ts: 2026-01-01T08:10:30Z }] }
      - { changes: minutes, upsert: [{ window_start: 2026-01-01 08:10, x: 2, middle: 1, kinds: 1 }] }
      - restart
      - { push: e, rows: [{ x: 7, ts: 2026-01-01T08:10:40Z }] }
      - { changes: minutes, upsert: [{ window_start: 2026-01-01 08:10, x: 9, middle: 1, kinds: 2 }] }
      - expect: hours
        columns: [window_start, window_end, peak]
        rows: [[2026-01-01 08:00, 2026-01-01 09:00, 9], [2026-01-01 11:00, 2026-01-01 12:00, 2]]
      - verify

  - name: a late row between two sessions makes them one, and subscribers see both go
    sql: &sessions |
      CREATE STREAM e (who VARCHAR, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
      CREATE VIEW visits AS
      SELECT who, window_start, window_end, count(*) AS n FROM SESSION(e, ts, INTERVAL 10 MINUTE, who) GROUP BY ALL;
    steps:
      - push: e
        columns: [who, ts]
        rows:
          [[a, 2026-01-01T10:00:00Z], [a, 2026-01-01T10:15:00Z], [b, 2026-01-01T10:07:00Z], [b, 2026-01-01T11:50:00Z]]
      - subscribe: visits
      - { push: e, rows: [{ who: a, ts: 2026-01-01T10:08:00Z }] }
      - changes: visits
        columns: [who, window_start, window_end, n]
        upsert: [[a, 2026-01-01 10:00, 2026-01-01 10:25, 3]]
        remove: [[a, 2026-01-01 10:00, 2026-01-01 10:10, 1], [a, 2026-01-01 10:15, 2026-01-01 10:25, 1]]
      - verify

  - name: rows exactly one gap apart are in two sessions, and NULL is a key like any other
    sql: *sessions
    steps:
      - { push: e, rows: [{ who: a, ts: 2026-01-01T10:10:00Z }, { ts: 2026-01-01T10:00:00Z }] }
      - { push: e, rows: [{ who: a, ts: 2026-01-01T10:00:00Z }, { ts: 2026-01-01T10:09:59Z }] }
      - expect: visits
        columns: [who, window_start, window_end, n]
        rows:
          - [a, 2026-01-01 10:00, 2026-01-01 10:10, 1]
          - [a, 2026-01-01 10:10, 2026-01-01 10:20, 1]
          - [null, 2026-01-01 10:00, 2026-01-01 10:19:59, 2]

  - name: a row extends a session that began many gaps ago, at either end
    sql: *sessions
    steps:
      - push: e
        columns: [who, ts]
        rows:
          [[a, 2026-01-01T10:09:00Z], [a, 2026-01-01T10:18:00Z], [a, 2026-01-01T10:27:00Z], [a, 2026-01-01T10:36:00Z]]
      - { push: e, rows: [{ who: a, ts: 2026-01-01T10:45:00Z }] }
      - restart
      - { push: e, rows: [{ who: a, ts: 2026-01-01T10:00:00Z }] }
      - { expect: visits, rows: [{ window_start: 2026-01-01 10:00, window_end: 2026-01-01 10:55, n: 6 }] }

  - name: windows work in queries and in ad-hoc SQL
    sql: |
      CREATE STREAM e (ts TIMESTAMPTZ);
      CREATE QUERY per(size INTERVAL DEFAULT INTERVAL 1 HOUR) AS SELECT window_end, count(*) AS n FROM TUMBLE(e, ts, $size) GROUP BY ALL;
    steps:
      - { push: e, rows: [{ ts: 2026-01-01T10:00:00Z }, { ts: 2026-01-01T10:40:00Z }] }
      - { expect: per, rows: [{ window_end: 2026-01-01 11:00, n: 2 }] }
      - expect: per
        parameters: { size: 30 minutes }
        rows: [{ window_end: 2026-01-01 10:30, n: 1 }, { window_end: 2026-01-01 11:00, n: 1 }]
      - query: SELECT count(*) AS n FROM HOP(e, ts, INTERVAL 10 MINUTE, INTERVAL 1 HOUR)
        rows: [{ n: 12 }]
      - query: SELECT DISTINCT window_start, window_end FROM SESSION(e, ts, INTERVAL 1 HOUR)
        rows: [{ window_start: 2026-01-01 10:00, window_end: 2026-01-01 11:40 }]
