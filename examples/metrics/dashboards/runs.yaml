title: Runs
description: The job's counters, read from its log. Click a run to see it alone.
position: 1
controls:
  time: { type: time, default: 15m }
panels:
  - type: number
    title: Latest run
    from: runs
    values: [state, foo, nonfoo, { column: foo_pct, label: Share of foo }]
    trend: none
    order: -last_report
    width: 12
    height: 1
  - { type: line, title: Counters, from: counters, x: timestamp, y: value, by: name, where: { uuid: $run }, width: 12 }
  - type: table
    title: Final counts per run
    from: runs
    columns: [last_report, uuid, state, foo, nonfoo]
    order: -last_report
    click: { run: uuid }
    width: 7
    height: 4
  - type: table
    title: Final value of every metric
    from: final_values
    where: { uuid: $run }
    columns: [timestamp, name, value, text]
    order: [-timestamp, name]
    width: 5
    height: 4
