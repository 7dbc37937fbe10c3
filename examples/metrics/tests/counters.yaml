now: 2026-03-02T12:00:00Z
tests:
  - name: each run keeps its final counts, in whatever order its lines arrive
    steps:
      - push: logs
        columns: [timestamp, uuid, short_message]
        rows:
          - [
              2026-03-02T11:00:02Z,
              a,
              "type=GAUGE, name=a.driver.Beam.Metrics.Filter.org.gbif.MetricsPipeline.foo, value=41.0",
            ]
          - [
              2026-03-02T11:00:01Z,
              a,
              "type=GAUGE, name=a.driver.Beam.Metrics.Filter.org.gbif.MetricsPipeline.foo, value=12.0",
            ]
          - [2026-03-02T11:00:02Z, a, "type=COUNTER, name=MetricsPipeline.nonfoo, count=59"]
          - [2026-03-02T11:30:00Z, b, "type=GAUGE, name=MetricsPipeline.foo, value=3.0"]
          - [2026-03-02T11:30:00Z, b, Counting the words of input.txt]
      - expect: runs
        columns: [uuid, foo, nonfoo, foo_pct]
        rows: [[a, 41, 59, 41], [b, 3, null, null]]
      - expect: counters
        columns: [uuid, name, value]
        rows:
          - [a, MetricsPipeline.foo, 12]
          - [a, MetricsPipeline.foo, 41]
          - [a, MetricsPipeline.nonfoo, 59]
          - [b, MetricsPipeline.foo, 3]
      - verify

  - name: any pair with a number is a series, and gauges that are not numbers do no harm
    steps:
      - push: logs
        columns: [timestamp, short_message]
        rows:
          - [2026-03-02T11:00:00Z, "type=GAUGE, name=state, value=RUNNING"]
          - [2026-03-02T11:00:00Z, "type=GAUGE, name=ratio, value=NaN"]
          - [2026-03-02T11:00:00Z, "type=GAUGE, name=files, value=[a.txt, b.txt]"]
          - [2026-03-02T11:00:00Z, "type=TIMER, name=read, count=7, mean=1.5, p95=4.0E1, duration_unit=milliseconds"]
      - expect: final_values
        columns: [name, value, text]
        rows: [[state, null, RUNNING], [ratio, null, NaN], [files, null, "[a.txt, b.txt]"], [read, 7, null]]
      - expect: statistics
        parameters: { metric: read }
        columns: [statistic, value]
        rows: [[mean, 1.5], [p95, 40]]

  - name: the logs are searched by a pattern of names
    steps:
      - push: logs
        columns: [timestamp, short_message]
        rows:
          - [2026-03-02T11:00:00Z, "type=GAUGE, name=jvm.heap.used, value=1"]
          - [2026-03-02T11:00:01Z, "type=GAUGE, name=jvm.heap.max, value=2"]
          - [2026-03-02T11:00:02Z, jvm is used]
      - expect: search_logs
        parameters: { pattern: jvm*used }
        rows: [{ timestamp: 2026-03-02T11:00:00Z }]
      - expect: search_logs
        rows: [{ message: { contains: heap.used } }, { message: { contains: heap.max } }, { message: jvm is used }]
