now: 2026-03-02T12:00:00Z
tests:
  - name: a hit gets its category and channel, and a broken line is kept as a reject
    steps:
      - push: hits
        text: |
          192.0.2.1 - - [02/Mar/2026:11:00:00 +0000] "GET /home-owner/quote HTTP/1.1" 200 100 "https://www.google.com/" "-"
          192.0.2.1 - - [02/Mar/2026:06:00:01 -0500] "GET /condo?utm_medium=cpc HTTP/1.1" 200 100 "-" "-"
          192.0.2.1 - - [02/Mar/2026:11:00:02 +0000] "GET /about.html HTTP/1.1" 304 - "https://t.co/a" "-"
          192.0.2.1 - - [02/Mar/2026:11:00:03 +0000] "GET /condo/logo.png HTTP/1.1" 200 100 "https://shop.example/" "-"
          the disk is full
        receipt: { accepted: 4, rejected: 1 }
      - expect: hits
        columns: [ts, category, channel]
        rows:
          - [2026-03-02T11:00:00Z, Home Owner, Search]
          - [2026-03-02T11:00:01Z, Condo, Ads]
          - [2026-03-02T11:00:02Z, Front Page, Social]
          - [2026-03-02T11:00:03Z, null, Referral]
      - rejects: hits
        rows: [{ raw: the disk is full }]

  - name: a user counts once in each category, for 30 seconds
    steps:
      - push: hits
        columns: [ts, ip, path]
        rows:
          - [2026-03-02T11:59:01Z, 192.0.2.1, /condo/]
          - [2026-03-02T11:59:02Z, 192.0.2.1, /condo/quote]
          - [2026-03-02T11:59:03Z, 192.0.2.1, /flood/]
          - [2026-03-02T11:59:20Z, 192.0.2.2, /condo/]
      - query: FROM active_users WHERE second(window_end) IN (30, 35)
        columns: [window_end, category, users]
        rows:
          - [2026-03-02T11:59:30Z, Condo, 2]
          - [2026-03-02T11:59:30Z, Flood, 1]
          - [2026-03-02T11:59:35Z, Condo, 1]

  - name: bounce rate and time spent come from visits, whatever images they load
    steps:
      - push: hits
        columns: [ts, ip, path, referrer]
        rows:
          - [2026-03-02T11:00:00Z, 192.0.2.1, /, "https://www.bing.com/"]
          - [2026-03-02T11:01:30Z, 192.0.2.1, /flood/, "https://shop.example/"]
          - [2026-03-02T11:10:00Z, 192.0.2.2, "/condo/?utm_medium=email", null]
          - [2026-03-02T11:10:01Z, 192.0.2.2, /logo.png, "https://shop.example/condo/"]
          - [2026-03-02T11:35:00Z, 192.0.2.1, /, null]
      - expect: visits
        columns: [ip, landing_page, category, channel, pages, seconds]
        rows:
          - [192.0.2.1, /, Flood, Search, 2, 90]
          - [192.0.2.2, /condo/, Condo, Email, 1, 0]
          - [192.0.2.1, /, Front Page, Direct, 1, 0]
      - expect: engagement
        columns: [window_start, visits, bounce_rate_pct, time_spent_seconds]
        rows:
          - [2026-03-02T11:00:00Z, 1, 0, 90]
          - [2026-03-02T11:10:00Z, 2, 50, 45]
          - [2026-03-02T11:35:00Z, 2, 100, 0]
      - expect: channels
        parameters: { until: 2026-03-02T11:30:00Z }
        columns: [channel, hits, visits]
        rows: [[Search, 2, 1], [Email, 1, 1]]

  - name: a late page joins two bounces into one visit
    steps:
      - push: hits
        columns: [ts, ip, path, referrer]
        rows:
          - [2026-03-02T10:00:00Z, 192.0.2.1, /renters/, "https://t.co/abc"]
          - [2026-03-02T10:40:00Z, 192.0.2.1, /renters/apply, null]
      - expect: channels
        columns: [channel, hits]
        rows: [[Social, 1], [Direct, 1]]
      - restart
      - push: hits
        rows: [{ ts: 2026-03-02T10:20:00Z, ip: 192.0.2.1, path: /renters/quote }]
      - expect: channels
        rows: [{ channel: Social, hits: 3, visits: 1 }]
      - expect: engagement
        rows: [{ bounce_rate_pct: 0, time_spent_seconds: 2400 }]

  - name: pages are ranked by bounce rate, unless they have one visit
    steps:
      - push: hits
        columns: [ts, ip, path]
        rows:
          - [2026-03-02T11:50:00Z, 192.0.2.1, /condo/]
          - [2026-03-02T11:50:10Z, 192.0.2.1, /condo/quote]
          - [2026-03-02T11:51:00Z, 192.0.2.2, /condo/]
          - [2026-03-02T11:52:00Z, 192.0.2.3, /umbrella/]
          - [2026-03-02T11:53:00Z, 192.0.2.4, /umbrella/]
          - [2026-03-02T11:54:00Z, 192.0.2.5, /typo]
      - expect: bouncing_pages
        ordered: true
        columns: [page, bounce_rate_pct, visits]
        rows: [[/umbrella/, 100, 2], [/condo/, 50, 2]]
