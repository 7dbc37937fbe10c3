title: Quality
description: What fails suite.json is kept out of every result.
position: 3
panels:
  - type: number
    title: Rows read
    from: quality
    values: [accepted, rejected, { column: rejected_pct, label: Share rejected }]
    width: 12
  - { type: ranking, title: Why rows failed, from: failures, labels: [field, rule], values: rows, width: 12, height: 2 }
  - { type: log, title: What failed, from: freshet.rejects, columns: [reason, raw], width: 12, height: 4 }
