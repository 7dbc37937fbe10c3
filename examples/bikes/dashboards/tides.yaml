title: Tides
description: Where bikes leave and arrive, as far as changes between polls show it.
position: 3
controls:
  time: { type: time, default: 24h }
panels:
  - type: bars
    title: Departures and arrivals per hour
    from: traffic_per_hour
    x: window_start
    y: [departures, arrivals]
    stacked: false
    width: 12
  - type: ranking
    title: Top origins
    from: traffic
    labels: station
    values: departures
    order: -departures
    limit: 15
    width: 3
    height: 5
  - type: ranking
    title: Top destinations
    from: traffic
    labels: station
    values: arrivals
    order: -arrivals
    limit: 15
    width: 3
    height: 5
  - type: heatmap
    title: Usual fill by hour of day
    description: The 20 stations that swing most, over all their history.
    from: usual_fill
    x: hour
    y: station
    value: fill_pct
    width: 6
    height: 5
