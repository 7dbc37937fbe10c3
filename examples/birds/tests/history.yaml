now: 2026-05-10T12:00:00Z
name: seven New York days, overall, by family and by name
steps:
  - push: sightings
    columns: [id, name, family, timestamp]
    rows:
      - [1, Veery, Thrushes, 2026-05-04T03:59:59Z] # still 3 May in New York, which is the eighth day
      - [1, Veery, Thrushes, 2026-05-04T04:00:00Z]
      - [1, Veery, Thrushes, 2026-05-10T11:00:00Z]
      - [1, Veery, Thrushes, 2026-05-10T11:01:00Z]
      - [2, American Robin, Thrushes, 2026-05-10T11:02:00Z]
      - [3, Mallard, Ducks and Geese, 2026-05-10T12:00:00Z]
  - expect: history
    columns: [day, sightings, unique_birds]
    rows: [[2026-05-04, 1, 1], [2026-05-10, 4, 3]]
  - expect: history
    parameters: { bird: Thrushes }
    columns: [day, sightings, unique_birds]
    rows: [[2026-05-04, 1, 1], [2026-05-10, 3, 2]]
  - expect: by_family
    columns: [day, family, sightings, unique_birds]
    rows: [[2026-05-04, Thrushes, 1, 1], [2026-05-10, Thrushes, 3, 2], [2026-05-10, Ducks and Geese, 1, 1]]
  - expect: by_name
    parameters: { bird: robin }
    rows: [{ day: 2026-05-10, name: American Robin, sightings: 1, unique_birds: 1 }]
  - expect: names
    columns: [name]
    rows: [[Veery], [American Robin], [Mallard], [Thrushes], [Ducks and Geese]]

  # Raw sightings outlive the results that expire, and every view can be computed from them again.
  - advance: 1 day
  - restart
  - rebuild
  - verify
  - query: SELECT count(*) AS kept FROM sightings
    rows: [{ kept: 6 }]
  - expect: history
    rows: [{ day: 2026-05-10, sightings: 4, unique_birds: 3 }]
