now: 2026-03-02T12:00:00Z
tests:
  - name: hits are counted by hour, status, path and category
    steps:
      - push: hits
        text: |
          192.0.2.1 - - [02/Mar/2026:10:59:58 +0000] "GET /condo/ HTTP/1.1" 200 100
          192.0.2.1 - - [02/Mar/2026:11:00:02 +0000] "GET /condo/quote HTTP/1.1" 200 200
          192.0.2.2 - - [02/Mar/2026:06:00:03 -0500] "GET /condo/ HTTP/1.1" 304 -
          192.0.2.2 - - [02/Mar/2026:11:00:04 +0000] "GET /favicon.ico HTTP/1.1" 404 50
      - expect: totals
        rows: [{ hits: 4, clients: 2, sent_bytes: 350, errors_pct: 25 }]
      - expect: hits_per_hour
        columns: [window_start, hits]
        rows: [[2026-03-02T10:00:00Z, 1], [2026-03-02T11:00:00Z, 3]]
      - expect: hits_per_status
        columns: [status, hits]
        rows: [[200, 2], [304, 1], [404, 1]]
      - expect: hits_per_path
        columns: [path, hits]
        rows: [[/condo/, 2], [/condo/quote, 1], [/favicon.ico, 1]]
      - query: FROM hits_per_category WHERE window_end = '2026-03-02 11:00:05Z'
        columns: [category, hits]
        rows: [[/condo, 3], [/, 1]]

  - name: a late line joins its hour, and a broken one is kept as a reject
    steps:
      - push: hits
        text: |
          192.0.2.1 - - [02/Mar/2026:09:30:00 +0000] "GET / HTTP/1.1" 200 100
          192.0.2.1 - - [02/Mar/2026:11:30:00 +0000] "GET / HTTP/1.1" 200 100
      - restart: true
      - push: hits
        text: |
          the disk is full
          192.0.2.2 - - [02/Mar/2026:09:45:00 +0000] "GET / HTTP/1.1" 200 100
        receipt: { accepted: 1, rejected: 1 }
      - expect: hits_per_hour
        columns: [window_start, hits]
        rows: [[2026-03-02T09:00:00Z, 2], [2026-03-02T11:00:00Z, 1]]
      - rejects: hits
        rows: [{ raw: the disk is full }]
