now: 2026-03-02T09:00:00Z
tests:
  - name: a status waits for its station, and only stations that rent are shown
    steps:
      - push: status
        columns: &status [station_id, num_bikes_available, num_docks_available, is_renting]
        rows: [["007", 4, 16, true], ["8", 9, 1, false]]
      - expect: availability
        rows: []
      - push: stations
        rows:
          - { station_id: "007", name: Capitole, address: 1 rue du Taur, capacity: 20, lat: 43.6, lon: 1.44 }
          - { station_id: "8", name: Closed, capacity: 10, lat: 43.61, lon: 1.44 }
      - expect: availability
        rows:
          - { station_id: "007", name: Capitole, address: 1 rue du Taur, capacity: 20, lat: 43.6, lon: 1.44, bikes: 4 }
      - advance: 35 seconds
      - push: status
        columns: *status
        rows: [["007", 4, 16, false], ["8", 10, 0, true]]
      - expect: totals
        rows: [{ stations: 1, bikes: 10, free_docks: 0, empty: 0, full: 1 }]

  - name: changes give origins, destinations and the usual fill, and outlive a station
    steps:
      - push: stations
        rows: [{ station_id: home, name: Minimes }, { station_id: work, name: Capitole }]
      - push: status
        columns: [last_updated, station_id, num_bikes_available, num_docks_available, is_renting]
        rows:
          - [2026-03-01T06:05:00Z, home, 6, 4, true]
          - [2026-03-02T06:05:00Z, home, 10, 0, true]
          - [2026-03-02T08:05:00Z, home, 3, 7, true]
          - [2026-03-02T06:05:00Z, work, 0, 20, true]
          - [2026-03-02T08:05:00Z, work, 7, 13, true]
          - [2026-03-02T08:10:00Z, work, 5, 15, true]
      - expect: traffic
        columns: [station, departures, arrivals]
        rows: [[Minimes, 7, 4], [Capitole, 2, 7]]
      - expect: usual_fill
        columns: [station, fill_pct]
        rows: [[Minimes, 80], [Minimes, 30], [Capitole, 0], [Capitole, 30]]
      # The next poll no longer lists one.
      - push: stations
        rows: [{ station_id: home, name: Minimes }]
      - expect: availability
        rows: [{ name: Minimes }]
      - expect: station_day
        parameters: { station: work }
        rows: [{ bikes: 0 }, { bikes: 7 }, { bikes: 5 }]
      - expect: traffic
        parameters: { since: 2026-03-02T08:00:00Z }
        columns: [station, departures, arrivals]
        rows: [[Minimes, 7, 0], [Station work, 2, 7]]
      - verify

  - name: bikes move from a full station to the nearest empty one
    steps:
      - push: stations
        columns: [station_id, lat, lon]
        rows: [[full, 43.6, 1.44], [near, 43.603, 1.44], [further, 43.61, 1.44], [far, 43.7, 1.44]]
      - push: status
        columns: *status
        rows: [[full, 20, 0, true], [near, 0, 12, true], [further, 0, 30, true], [far, 0, 30, true]]
      - expect: moves
        rows: [{ from_id: full, to_id: near, bikes: 6, distance_meters: { about: 334, within: 1 } }]

  - name: the alert starts after 30 empty minutes, and ends with the first bike
    steps:
      - push: stations
        rows: [{ station_id: "1", name: Jolimont }]
      - subscribe: stays_empty
      - { push: status, columns: *status, rows: [["1", 0, 20, true]] }
      - advance: 20 minutes
      # A dock breaks. The station is no less empty for it.
      - { push: status, columns: *status, rows: [["1", 0, 19, true]] }
      - advance: 9 minutes
      - changes: stays_empty
      - advance: 2 minutes
      - changes: stays_empty
        upsert: [{ name: Jolimont, empty_since: 2026-03-02T09:00:00Z }]
      - { push: status, columns: *status, rows: [["1", 1, 18, true]] }
      - expect: stays_empty
        rows: []
