title: Quality
description: What fails suite.json is kept out of every result.
position: 3
panels:
  - { type: number, title: Rows read, from: quality, values: [accepted, rejected, rejected_pct], width: 4, height: 3 }
  - type: ranking
    title: Why rows failed
    from: failures
    labels: [field, rule]
    values: rows
    order: -rows
    width: 8
    height: 3
  - { type: log, title: What failed, from: freshet.rejects, columns: [reason, raw], width: 12, height: 5 }
