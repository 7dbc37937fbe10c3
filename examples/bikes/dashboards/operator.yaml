title: Operator
description: Where the vans should go.
position: 2
panels:
  - type: map
    title: Suggested moves
    description: From a full station to an empty one within 2 km.
    from: moves
    start: [from_lat, from_lon]
    end: [to_lat, to_lon]
    size: bikes
    details: [from_station, to_station, bikes, distance_meters]
    outlines: toulouse.geojson
    width: 6
    height: 6
  - type: table
    title: Moves, nearest first
    from: moves
    columns: [{ column: from_station, label: From }, { column: to_station, label: To }, bikes, distance_meters]
    order: distance_meters
    width: 6
    height: 2
  - type: table
    title: Alerts
    description: Empty for 30 minutes or more.
    from: stays_empty
    columns: [name, empty_since]
    order: empty_since
    width: 6
    height: 2
  - type: table
    title: Empty stations
    from: availability
    where: { state: empty }
    columns: [name, docks]
    order: -docks
    width: 3
    height: 2
  - type: table
    title: Full stations
    from: availability
    where: { state: full }
    columns: [name, bikes]
    order: -bikes
    width: 3
    height: 2
