now: 2026-03-02T12:00:00Z
tests:
  - name: a visit of one page is a bounce, whatever images it loads
    steps:
      - push: hits
        columns: [ts, ip, path, referrer]
        rows:
          - [2026-03-02T10:00:00Z, 192.0.2.1, /flood/, "https://www.google.com/"]
          - [2026-03-02T10:01:30Z, 192.0.2.1, /flood/quote, "https://shop.example/flood/"]
          - [2026-03-02T10:00:00Z, 192.0.2.2, "/condo/?utm_medium=email", null]
          - [2026-03-02T10:00:01Z, 192.0.2.2, /logo.png, "https://shop.example/condo/"]
          - [2026-03-02T11:00:00Z, 192.0.2.1, /, null]
      - expect: visits
        columns: [ip, landing_page, channel, pages, time_spent_seconds]
        rows:
          - [192.0.2.1, /flood/, Search, 2, 90]
          - [192.0.2.2, "/condo/?utm_medium=email", Email, 1, 0]
          - [192.0.2.1, /, Direct, 1, 0]
      - expect: engagement
        rows: [{ visits: 3, bounce_rate_pct: { about: 66.7, within: 0.1 }, time_spent_seconds: 30 }]

  - name: a late page joins two visits into one
    steps:
      - push: hits
        columns: [ts, ip, path, referrer]
        rows:
          - [2026-03-02T10:00:00Z, 192.0.2.1, /renters/, "https://t.co/abc"]
          - [2026-03-02T10:40:00Z, 192.0.2.1, /renters/apply, null]
      - expect: channels
        columns: [channel, visits, pages]
        rows: [[Social, 1, 1], [Direct, 1, 1]]
      - push: hits
        rows: [{ ts: 2026-03-02T10:20:00Z, ip: 192.0.2.1, path: /renters/quote }]
      - expect: channels
        rows: [{ channel: Social, visits: 1, pages: 3 }]
      - expect: engagement
        rows: [{ bounce_rate_pct: 0, time_spent_seconds: 2400 }]
