title: Now
description: Every station that rents. Click one for its day.
position: 1
controls:
  station: { type: value, default: "1" }
panels:
  - type: number
    from: totals
    title: Network
    values: [bikes, free_docks, stations, empty, full]
    width: 12
    height: 1
  - type: map
    title: Bikes available
    from: availability
    size: bikes
    color: bikes
    details: [name, address, bikes, docks, capacity]
    click: { station: station_id }
    outlines: toulouse.geojson
    width: 7
    height: 7
  - type: table
    title: Station
    from: availability
    where: { station_id: $station }
    columns: [name, address, bikes, docks]
    width: 5
    height: 1
  - type: area
    title: The station's day
    from: station_day
    x: ts
    y: [bikes, { column: docks, label: Free docks }]
    stacked: true
    width: 5
    height: 3
  - type: table
    title: Latest changes
    from: latest_changes
    columns: [{ column: ts, label: Time }, station, change, bikes]
    order: -ts
    click: { station: station_id }
    width: 5
    height: 3
