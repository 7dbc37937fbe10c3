title: Fares
description: New York taxi rides, read in no time order.
position: 1
controls:
  year: { type: select, from: ride_per_month, column: pickup_year }
panels:
  - type: number
    title: Accepted rides
    from: totals
    values: [rides, { column: average_fare, unit: USD }, { column: total_fare, unit: USD }, months]
    width: 12
    height: 1
  - type: map
    title: The 60 busiest routes
    from: routes
    start: pickup_cell
    end: dropoff_cell
    size: rides
    color: { column: average_fare, unit: USD }
    outlines: new-york.geojson
    width: 6
    height: 7
  - { type: bars, title: Rides per month, from: months, x: month, y: rides, width: 6, height: 2 }
  - type: line
    title: Average fare
    from: months
    x: month
    y: { column: average_fare, unit: USD }
    width: 6
    height: 2
  - type: heatmap
    title: Rides by day and hour
    from: week
    x: hour
    y: day
    value: rides
    order: day_number
    width: 6
    height: 3
