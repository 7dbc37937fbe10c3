now: 2026-05-10T12:00:00Z
tests:
  - name: trending slides every 5 seconds, takes late sightings, and expires
    steps:
      - push: sightings
        columns: [id, name, timestamp]
        rows:
          - [1, Blue Jay, 2026-05-10T11:58:56Z]
          - [2, Blue Jay, 2026-05-10T11:58:57Z]
          - [3, Mallard, 2026-05-10T12:00:00Z]
          - [3, Mallard, 2026-05-10T11:59:30Z]
      - expect: trending_now
        ordered: true
        columns: [window_end, name, sightings]
        rows: [[2026-05-10T11:59:55Z, Blue Jay, 2], [2026-05-10T11:59:55Z, Mallard, 1]]
      - advance: 5 seconds
      - expect: trending_now
        rows: [{ window_end: 2026-05-10T12:00:00Z, name: Mallard, sightings: 1 }]
      - push: sightings
        rows: [{ id: 4, name: Mallard, timestamp: 2026-05-10T11:59:10Z }]
      - expect: trending_now
        rows: [{ name: Mallard, sightings: 2 }]
      - advance: 12 minutes
      - expect: trending
        rows: []

  - name: near me and hotspots use each bird's latest position of the last 10 seconds
    steps:
      # 0.0001 degrees of latitude are 11 m.
      - push: sightings
        columns: [id, name, lat, lon, timestamp]
        rows:
          - [1, Blue Jay, 40.7804, -73.9650, 2026-05-10T11:59:58Z]
          - [2, Mallard, 40.7805, -73.9650, 2026-05-10T11:59:58Z] # too far
          - [3, Veery, 40.7800, -73.9650, 2026-05-10T11:59:49Z] # too long ago
          - [4, Ovenbird, 40.7900, -73.9600, 2026-05-10T11:59:59Z] # has flown off,
          - [4, Ovenbird, 40.7800, -73.9650, 2026-05-10T11:59:55Z] # though this arrives later
      - expect: near_me
        parameters: { lat: 40.78, lon: -73.965 }
        rows: [{ name: Blue Jay, distance_meters: { about: 44.5, within: 0.1 } }]
      - expect: hotspots
        ordered: true
        columns: [cell, birds]
        rows: [[dr5ruzu, 2], [dr72hcx, 1]]
      - advance: 10 seconds
      - expect: near_me
        parameters: { lat: 40.78, lon: -73.965 }
        rows: []
      - expect: hotspots
        rows: []
