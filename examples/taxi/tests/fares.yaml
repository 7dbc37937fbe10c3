tests:
  - name: rides in any order give the five results
    steps:
      - push: rides
        format: csv
        text: |
          key,fare_amount,pickup_datetime,pickup_longitude,pickup_latitude,dropoff_longitude,dropoff_latitude,passenger_count
          a,10,2015-06-01 08:10:00 UTC,-73.9855,40.7580,-73.9772,40.7527,1
          b,52,2009-01-31 23:59:59 UTC,-73.7781,40.6413,-73.9855,40.7580,2
          c,14,2015-06-01 08:50:00 UTC,-73.9856,40.7581,-73.9773,40.7528,1
          d,6,2015-06-20 17:00:00 UTC,-73.9855,40.7580,-73.9772,40.7527,1
          e,58,2015-06-01 08:30:00 UTC,-73.7781,40.6413,-73.9855,40.7580,4
      - expect: ride_per_month
        columns: [pickup_year, pickup_year_month, rides, average_fare, total_fare]
        rows: [[2009, 2009-01, 1, 52, 52], [2015, 2015-06, 4, 22, 88]]
      - expect: ride_amount_per_hour
        columns: [pickup_hour, rides, total_fare]
        rows: [[2009-01-31 23:00, 1, 52], [2015-06-01 08:00, 3, 82], [2015-06-20 17:00, 1, 6]]
      - expect: taxi_ride_local_per_hour
        columns: [pickup_hour, pickup_cell, rides, average_fare]
        rows:
          - [2009-01-31 23:00, dr5x1n, 1, 52]
          - [2015-06-01 08:00, dr5x1n, 1, 58]
          - [2015-06-01 08:00, dr5ru7, 2, 12]
          - [2015-06-20 17:00, dr5ru7, 1, 6]
      - expect: taxi_ride_local_ranking
        columns: [pickup_year_month, rank, pickup_cell, dropoff_cell, rides, total_fare]
        rows:
          - [2009-01, 1, dr5x1n, dr5ru7, 1, 52]
          - [2015-06, 1, dr5ru7, dr5rud, 3, 30]
          - [2015-06, 2, dr5x1n, dr5ru7, 1, 58]
      - verify

  - name: what fails the suite is kept out, with its reason
    steps:
      - push: rides
        format: csv
        text: |
          key,fare_amount,pickup_datetime,pickup_longitude,pickup_latitude,dropoff_longitude,dropoff_latitude,passenger_count
          good,10,2015-06-01 08:10:00 UTC,-73.98,40.75,-73.97,40.75,1
          refund,-10,2015-06-01 08:10:00 UTC,-73.98,40.75,-73.97,40.75,1
          swapped,10,2015-06-01 08:10:00 UTC,40.75,-73.98,-73.97,40.75,1
          nobody,10,2015-06-01 08:10:00 UTC,-73.98,40.75,-73.97,40.75,0
          undated,10,,-73.98,40.75,-73.97,40.75,1
        receipt: { accepted: 1, rejected: 4 }
      - push: rides
        format: csv
        text: |
          key,fare_amount,pickup_datetime,pickup_longitude,pickup_latitude,dropoff_longitude,dropoff_latitude,passenger_count
          good,99,2015-06-02 08:10:00 UTC,-73.98,40.75,-73.97,40.75,1
        receipt: { accepted: 0, rejected: 1 }
      - rejects: rides
        rows:
          - { raw: { contains: refund }, reason: { contains: fare_amount } }
          - { raw: { contains: swapped }, reason: { contains: pickup_longitude } }
          - { raw: { contains: nobody }, reason: { contains: passenger_count } }
          - { raw: { contains: undated }, reason: { contains: pickup_datetime } }
          - { raw: { contains: "99" }, reason: { contains: key } }
      - expect: failures
        rows:
          - { field: fare_amount, rule: be between 2.5 and 500 }
          - { field: pickup_longitude }
          - { field: passenger_count }
          - { field: pickup_datetime, rule: not be null }
          - { field: key, rule: be unique, rows: 1 }
      - expect: totals
        rows: [{ rides: 1, total_fare: 10 }]
      - expect: quality
        rows: [{ accepted: 1, rejected: 5 }]

  - name: a file with other columns is kept out whole
    steps:
      - push: rides
        format: csv
        text: |
          key,fare_amount,pickup_datetime,pickup_longitude,pickup_latitude,dropoff_longitude,dropoff_latitude,passenger_count,tip
          good,10,2015-06-01 08:10:00 UTC,-73.98,40.75,-73.97,40.75,1,2
        receipt: { accepted: 0, rejected: 1 }
      - rejects: rides
        rows: [{ reason: { contains: expect_table_columns_to_match_set } }]
