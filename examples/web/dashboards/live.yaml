title: Live
description: Who is in the shop, where they came from, and which pages lose them.
position: 1
latency: true
controls:
  time: { type: time, default: 15m }
panels:
  - type: number
    title: The last half hour
    from: engagement
    values: [visits, bounce_rate_pct, { column: time_spent_seconds, label: Average time spent }]
    trend: window_start
    time: window_start
    width: 12
  - type: area
    title: Users per category
    description: Distinct addresses in the last 30 seconds, every 5 seconds.
    from: active_users
    x: window_end
    y: users
    by: category
    width: 8
    height: 3
  - {
      type: ranking,
      title: Hits by marketing channel,
      from: channels,
      labels: channel,
      values: [hits, visits],
      width: 4,
      height: 3,
    }
  - {
      type: log,
      title: Hits as they arrive,
      from: hits,
      columns: [ts, ip, method, path, status, referrer],
      time: none,
      width: 8,
      height: 4,
    }
  - type: ranking
    title: Top 10 pages by bounce rate
    description: Of the visits that began on a page, those that saw no other.
    from: bouncing_pages
    labels: page
    values: [bounce_rate_pct, visits]
    width: 4
    height: 4
