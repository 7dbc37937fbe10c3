title: Freshet
description: Freshet's own counters are a stream too, and are charted the same way.
position: 4
controls:
  time: { type: time, default: 2m }
panels:
  - type: line
    title: Rows in
    from: freshet.metrics
    x: ts
    y: rows_per_second
    by: name
    where: { kind: stream }
    width: 6
  - type: line
    title: "Rejected, late and lost"
    from: freshet.metrics
    x: ts
    y: [rejected, late, lost]
    where: { name: logs }
    width: 6
  - type: line
    title: Lag from arrival to disk
    from: freshet.metrics
    x: ts
    y: lag_ms
    by: name
    where: { kind: stream }
    width: 6
  - { type: line, title: Step time, from: freshet.metrics, x: ts, y: step_ms, by: name, width: 6 }
