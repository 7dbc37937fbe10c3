now: 2026-03-09T12:00:00Z
tests:
  - name: engagement, conversion and retention per category
    steps:
      - push: hits
        columns: [ts, ip, method, path, status, referrer]
        rows:
          # One user bounces, comes back to read, buys, and buys again.
          - [2026-03-01T10:00:00Z, 100.64.0.1, GET, /condo/, 200, null]
          - [2026-03-02T10:00:00Z, 100.64.0.1, GET, /condo/, 200, null]
          - [2026-03-02T10:01:00Z, 100.64.0.1, GET, /condo/coverage, 200, null]
          - [2026-03-03T10:00:00Z, 100.64.0.1, GET, /condo/, 200, "https://www.google.com/"]
          - [2026-03-03T10:01:00Z, 100.64.0.1, GET, /condo/quote, 200, null]
          - [2026-03-03T10:02:00Z, 100.64.0.1, GET, /condo/apply, 200, null]
          - [2026-03-03T10:03:00Z, 100.64.0.1, POST, /condo/purchase, 302, null]
          - [2026-03-04T10:00:00Z, 100.64.0.1, POST, /flood/purchase, 302, null]
          # Another's purchase fails.
          - [2026-03-04T10:00:00Z, 100.65.0.1, POST, /flood/purchase, 500, null]
      - expect: categories
        columns: [category, one_page, two_or_three_pages, four_pages_or_more, first_visits, second_visits, later_visits]
        rows: [[Condo, 1, 1, 1, 1, 1, 1], [Flood, 2, 0, 0, 1, 0, 1]]
      - expect: conversions
        columns: [category, channel, conversions]
        rows: [[Condo, Search, 1], [Flood, Direct, 1]]
      - expect: first_conversions
        rows: [{ day: 2026-03-03, category: Condo, customers: 1, avg_visits: 3, avg_time_spent_seconds: 240 }]
      - expect: categories
        parameters: { since: 2026-03-04T00:00:00Z }
        rows: [{ category: Flood, visits: 2, conversion_pct: 50 }]

      # An older log turns up, in which the first user had already bought.
      - push: hits
        rows: [{ ts: 2026-02-20T10:00:00Z, ip: 100.64.0.1, method: POST, path: /vehicle/purchase, status: 302 }]
      - expect: first_conversions
        rows: [{ day: 2026-02-20, category: Vehicle, avg_visits: 1 }]
      - verify

  - name: users are placed by their network, and are listed without a place too
    steps:
      - push: places
        rows: [{ network: "100.64", city: New York, lat: 40.71, lon: -74.01 }]
      - push: hits
        columns: [ts, ip, path]
        rows:
          - [2026-03-01T10:00:00Z, 100.64.0.1, /]
          - [2026-03-02T10:00:00Z, 100.64.0.1, /]
          - [2026-03-02T10:00:00Z, 100.64.9.9, /]
          - [2026-03-02T10:00:00Z, "2001:db8::1", /]
          - [2026-03-02T10:00:00Z, host.example.org, /]
      - expect: cities
        columns: [place, lat, users]
        rows: [[New York, 40.71, 2], ["2001:db8", null, 1], [org, null, 1]]
