now: 2026-01-01T10:01:00Z
sql: |
  CREATE STREAM e (ts TIMESTAMPTZ, WATERMARK FOR ts AS ts - INTERVAL 5 SECOND);
  CREATE VIEW minutes WITH (retention = '1 hour') AS
  SELECT window_start, window_end, count(*) AS n FROM TUMBLE(e, ts, INTERVAL 1 MINUTE) GROUP BY ALL;
  CREATE QUERY closed() AS FROM LAST_WINDOW(minutes);
  CREATE QUERY mark() AS SELECT watermark('e') AS w;
tests:
  - name: after three events and silence, the window closes
    steps:
      - subscribe: closed
      - { push: e, rows: [{ ts: 2026-01-01T10:00:10Z }, { ts: 2026-01-01T10:00:30Z }, { ts: 2026-01-01T10:00:20Z }] }
      - { expect: minutes, rows: [{ n: 3 }] }
      - { expect: mark, rows: [{ w: 2026-01-01 10:00:25 }] }
      - advance: 34s
      - { expect: mark, rows: [{ w: 2026-01-01 10:00:59 }] }
      - { changes: closed }
      - advance: 2s
      - { changes: closed, upsert: [{ window_end: 2026-01-01 10:01, n: 3 }] }

  - name: the newest closed window may have no rows
    steps:
      - { expect: closed, rows: [] }
      - { push: e, rows: [{ ts: 2026-01-01T09:57:10Z }, { ts: 2026-01-01T09:58:10Z }] }
      - { expect: closed, rows: [{ window_start: 2026-01-01 09:57 }] }
      - { push: e, rows: [{ ts: 2026-01-01T10:00:10Z }] }
      - { expect: closed, rows: [] }

  - name: a live event from 2099 closes nothing and expires nothing
    steps:
      - { push: e, rows: [{ ts: 2026-01-01T10:00:10Z }] }
      - { push: e, rows: [{ ts: 2099-01-01T00:00:00Z }] }
      - { expect: mark, rows: [{ w: 2026-01-01 10:00:05 }] }
      - restart
      - { push: e, rows: [{ ts: 2026-01-01T10:00:50Z }] }
      - { expect: closed, rows: [] }
      - advance: 20s
      - { expect: closed, rows: [{ window_start: 2026-01-01 10:00, n: 2 }] }
      - { expect: minutes, rows: [{ window_start: 2026-01-01 10:00, n: 2 }, { window_start: 2099-01-01, n: 1 }] }

  - name: nor does one in the middle of a backfill
    steps:
      - { push: e, rows: [{ ts: 2020-05-01T08:00:10Z }, { ts: 2099-01-01T00:00:00Z }, { ts: 2020-05-01T08:00:20Z }] }
      - { expect: mark, rows: [{ w: 2020-05-01 08:00:15 }] }
      - { push: e, rows: [{ ts: 2020-05-01T08:00:30Z }, { ts: 2020-05-01T08:01:06Z }] }
      - { expect: closed, rows: [{ window_start: 2020-05-01 08:00, n: 3 }] }
      - { expect: minutes, rows: [{ n: 3 }, { n: 1 }, { n: 1 }] }

  - name: a watermark never passes the clock, and never goes back
    steps:
      - { push: e, rows: [{ ts: 2026-01-01T10:01:50Z }] }
      - { expect: mark, rows: [{ w: 2026-01-01 10:01:00 }] }
      - { push: e, rows: [{ ts: 2026-01-01T09:30:00Z }] }
      - restart
      - { expect: mark, rows: [{ w: 2026-01-01 10:01:00 }] }

  - name: late rows do not hold an idle watermark back
    steps:
      - { push: e, rows: [{ ts: 2026-01-01T10:00:05Z }] }
      - advance: 20s
      - { push: e, rows: [{ ts: 2026-01-01T09:59:00Z }] }
      - advance: 20s
      - { expect: mark, rows: [{ w: 2026-01-01 10:00:40 }] }

  - name: a view's watermark is the least of its streams'
    sql: |
      CREATE STREAM a (ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
      CREATE STREAM b (sent BIGINT, ts TIMESTAMPTZ AS (to_timestamp(sent)), WATERMARK FOR ts AS ts);
      CREATE VIEW merged AS SELECT ts FROM a UNION ALL SELECT ts FROM b;
      CREATE VIEW minutes AS SELECT window_end, count(*) AS n FROM TUMBLE(merged, ts, INTERVAL 1 MINUTE) GROUP BY ALL;
      CREATE QUERY closed() AS FROM LAST_WINDOW(minutes);
    steps:
      - { push: a, rows: [{ ts: 1970-01-01T00:00:10Z }, { ts: 1970-01-01T00:05:00Z }] }
      - { push: b, rows: [{ sent: 20 }] }
      - { expect: closed, rows: [] }
      - { push: b, rows: [{ sent: 61 }] }
      - { expect: closed, rows: [{ window_end: 1970-01-01 00:01, n: 2 }] }
