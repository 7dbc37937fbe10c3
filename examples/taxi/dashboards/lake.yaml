title: Lake
description: The five results that go to the lake. Click a month for its partition of each.
position: 2
controls:
  month: { type: select, from: ride_per_month, column: pickup_year_month, default: "2015-06" }
panels:
  - type: table
    title: ride_per_month
    from: ride_per_month
    columns:
      - { column: pickup_year_month, label: Month }
      - rides
      - &average { column: average_fare, unit: USD }
      - &total { column: total_fare, unit: USD }
    order: -pickup_year_month
    click: { month: pickup_year_month }
    width: 5
  - type: table
    title: taxi_ride_local_ranking
    from: taxi_ride_local_ranking
    where: &month { pickup_year_month: $month }
    columns: [rank, pickup_cell, dropoff_cell, rides, *average, *total]
    order: [rank, -total_fare]
    width: 7
  - type: bars
    title: ride_amount_per_hour
    from: ride_amount_per_hour
    where: *month
    x: pickup_hour
    by: none
    y: *total
    width: 12
    height: 2
  - type: table
    title: taxi_ride_local
    from: taxi_ride_local
    where: *month
    columns: [{ column: pickup_cell, label: From }, { column: dropoff_cell, label: To }, rides, *average, *total]
    order: -total_fare
    width: 5
  - type: table
    title: taxi_ride_local_per_hour
    from: taxi_ride_local_per_hour
    where: *month
    columns: [pickup_hour, pickup_cell, dropoff_cell, rides, *average, *total]
    order: -pickup_hour
    width: 7
