title: Live
description: What is about in Central Park. Click the map to see the birds near a place.
position: 1
panels:
  - type: map
    title: Hotspots
    description: The 40 busiest geohash-7 cells, by each bird's latest position in the last 10 seconds.
    from: hotspots
    cell: cell
    color: birds
    pick: { lat: lat, lon: lon, meters: 50 }
    outlines: central-park.geojson
    bounds: [-73.981419, 40.764145, -73.949232, 40.80041]
    width: 7
    height: 7
  - type: ranking
    title: Trending
    description: Most sightings in the last minute, every 5 seconds.
    from: trending_now
    labels: name
    values: [sightings]
    width: 5
    height: 4
  - type: table
    title: Near me
    description: Birds last seen within 50 m, in the last 10 seconds.
    from: near_me
    columns: [name, { column: id, label: Bird }, distance_meters, seen]
    width: 5
    height: 3
  - type: log
    title: Sightings as they arrive
    description: Each takes a second or two to get here, so they are out of order.
    from: sightings
    columns: [timestamp, id, name, family, lat, lon]
    width: 12
    height: 3
