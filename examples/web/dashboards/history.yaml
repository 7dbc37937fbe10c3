title: History
description: Which products hold attention, sell and bring people back. Ranges take in whole days.
position: 2
latency: true
controls:
  time: { type: time, default: 30d }
panels:
  - type: bars
    title: Engagement
    description: Visits, by the pages that they saw.
    from: categories
    x: category
    y: [four_pages_or_more, two_or_three_pages, one_page]
    stacked: true
    limit: 8
    width: 4
  - type: bars
    title: Conversion
    description: Visits that converted, by channel.
    from: conversions
    x: category
    y: conversions
    by: channel
    stacked: true
    width: 4
  - type: bars
    title: Retention
    description: Visits, by how often the user had come.
    from: categories
    x: category
    y: [later_visits, second_visits, first_visits]
    stacked: true
    limit: 8
    width: 4
  - type: map
    title: Users
    description: Counted on the day of their first visit, and placed by their network.
    from: cities
    lat: lat
    lon: lon
    size: users
    details: [place, users]
    width: 6
    height: 4
  - type: scatter
    title: First conversions
    description: What it took to win a customer. Each point is a category's average for a day.
    from: first_conversions
    x: { column: avg_visits, label: Visits }
    y: { column: avg_time_spent_seconds, label: Time spent }
    by: category
    size: customers
    width: 6
    height: 4
  - { type: ranking, title: Top places, from: cities, labels: place, values: [users], limit: 8, width: 6 }
  - type: ranking
    title: Conversion rate
    from: categories
    labels: category
    values: [conversion_pct, visits]
    order: -conversion_pct
    limit: 8
    width: 6
