title: Any metric
description: Each number in a metric's lines is a series, with nothing declared.
position: 3
controls:
  time: { type: time, default: 15m }
  metric: { type: select, from: final_values, column: name, default: line.words }
panels:
  - type: line
    title: Value or count
    from: metrics
    x: timestamp
    y: value
    where: { name: $metric }
    width: 6
    height: 4
  - { type: line, title: Statistics, from: statistics, x: timestamp, y: value, by: statistic, width: 6, height: 4 }
  - { type: log, title: Typed rows, from: metrics, where: { name: $metric }, width: 12, height: 4 }
