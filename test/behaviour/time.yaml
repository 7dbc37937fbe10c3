now: 2027-01-01T00:00:00Z
sql: |
  SET TimeZone = 'Europe/Paris';
  CREATE STREAM e (ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
  CREATE VIEW days AS
  SELECT window_start, (epoch(window_end) - epoch(window_start)) / 3600 AS hours, count(*) AS n
  FROM TUMBLE(e, ts, INTERVAL 1 DAY) GROUP BY window_start, window_end;
  CREATE VIEW weeks AS SELECT window_start, window_end, count(*) AS n FROM TUMBLE(e, ts, INTERVAL 1 WEEK) GROUP BY ALL;
  CREATE VIEW months AS SELECT window_start, window_end, count(*) AS n FROM TUMBLE(e, ts, INTERVAL 1 MONTH) GROUP BY ALL;
  CREATE VIEW hours AS SELECT window_start, count(*) AS n FROM TUMBLE(e, ts, INTERVAL 1 HOUR) GROUP BY ALL;
tests:
  - name: days start at local midnight, and last 23 and 25 hours when the clocks change
    steps:
      - push: e
        columns: [ts]
        rows: [[2026-03-28T22:59:59Z], [2026-03-28T23:00:00Z], [2026-03-29T21:59:59Z], [2026-10-24T22:00:00Z]]
      - { push: e, rows: [{ ts: 2026-10-25T22:59:59Z }] }
      - expect: days
        columns: [window_start, hours, n]
        rows:
          - [2026-03-28T00:00+01:00, 24, 1]
          - [2026-03-29T00:00+01:00, 23, 2]
          - [2026-10-25T00:00+02:00, 25, 2]
      - verify

  - name: weeks start on Monday and months on the first, in local time
    steps:
      - { push: e, rows: [{ ts: 2026-03-31T22:30:00Z }] }
      - { push: e, rows: [{ ts: 2026-03-29T12:00:00Z }] }
      - expect: weeks
        columns: [window_start, window_end]
        rows: [[2026-03-23T00:00+01:00, 2026-03-30T00:00+02:00], [2026-03-30T00:00+02:00, 2026-04-06T00:00+02:00]]
      - expect: months
        columns: [window_start, window_end]
        rows: [[2026-03-01T00:00+01:00, 2026-04-01T00:00+02:00], [2026-04-01T00:00+02:00, 2026-05-01T00:00+02:00]]

  - name: the hour that comes twice is two windows
    steps:
      - { push: e, rows: [{ ts: 2026-10-25T02:30:00+02:00 }, { ts: 2026-10-25T02:30:00+01:00 }] }
      - { expect: hours, rows: [{ window_start: 2026-10-25T00:00Z, n: 1 }, { window_start: 2026-10-25T01:00Z, n: 1 }] }

  - name: a time without a zone is in the project's
    steps:
      - { push: e, rows: [{ ts: 2026-07-01 12:00:00 }] }
      - { expect: e, rows: [{ ts: 2026-07-01T10:00Z }] }
      - { query: SELECT hour(ts) AS h FROM e, rows: [{ h: 12 }] }

  - name: the default zone is UTC, and DEFAULT now() stores the time of arrival
    sql: CREATE STREAM e (id INTEGER, ts TIMESTAMPTZ DEFAULT now(), day DATE DEFAULT current_date);
    steps:
      - { push: e, rows: [{ id: 1 }, { id: 2, ts: 2026-07-01 12:00:00 }] }
      - advance: 1 day
      - { push: e, rows: [{ id: 3 }] }
      - advance: 1 day
      - restart
      - expect: e
        columns: [id, ts, day]
        rows:
          [[1, 2027-01-01T00:00Z, 2027-01-01], [2, 2026-07-01T12:00Z, 2027-01-01], [3, 2027-01-02T00:00Z, 2027-01-02]]

  - name: a view cannot read the clock or chance, however it is reached
    steps:
      - { edit: { add: CREATE VIEW v AS FROM e WHERE ts > now() - INTERVAL 1 HOUR }, error: now() }
      - { edit: { add: CREATE VIEW v AS FROM e WHERE ts::DATE = current_date }, error: cannot be used in a view }
      - { edit: { add: CREATE VIEW v AS FROM e WHERE random() < 0.5 }, error: random() }
      - { edit: { add: CREATE VIEW v AS SELECT age(ts) AS old FROM e }, error: cannot be used in a view }
      - edit: { add: CREATE MACRO fresh(t) AS t > ago(INTERVAL 1 HOUR); CREATE VIEW v AS FROM e WHERE fresh(ts) }
        error: cannot be used in a view

  - name: a query that uses now() runs again as time passes
    sql: |
      CREATE STREAM e (id INTEGER, ts TIMESTAMPTZ DEFAULT now());
      CREATE MACRO fresh(t) AS t > now() - INTERVAL 10 SECOND;
      CREATE QUERY recent() AS SELECT id FROM e WHERE ts > now() - INTERVAL 10 SECOND;
      CREATE QUERY by_macro() AS SELECT id FROM e WHERE fresh(ts);
    steps:
      - subscribe: recent
      - { push: e, rows: [{ id: 1 }] }
      - { changes: recent, upsert: [{ id: 1 }] }
      - advance: 9s
      - { changes: recent }
      - { expect: by_macro, rows: [{ id: 1 }] }
      - advance: 2s
      - { changes: recent, remove: [{ id: 1 }] }
      - { expect: by_macro, rows: [] }
