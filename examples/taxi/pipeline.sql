-- New York taxi fares: checked against a Great Expectations suite, summed five ways, and written to a lake.

CREATE STREAM rides (
  key               VARCHAR PRIMARY KEY,
  fare_amount       DECIMAL(8, 2),
  pickup_datetime   TIMESTAMPTZ,
  pickup_longitude  DOUBLE,
  pickup_latitude   DOUBLE,
  dropoff_longitude DOUBLE,
  dropoff_latitude  DOUBLE,
  passenger_count   INTEGER,
  pickup_year       INTEGER AS (year(pickup_datetime)),
  pickup_year_month VARCHAR AS (strftime(pickup_datetime, '%Y-%m')),
  pickup_hour       TIMESTAMPTZ AS (date_trunc('hour', pickup_datetime)),
  -- Exact places almost never repeat, so a route is a pair of cells of about 900 by 600 m.
  pickup_cell       VARCHAR AS (geohash(pickup_latitude, pickup_longitude, 6)),
  dropoff_cell      VARCHAR AS (geohash(dropoff_latitude, dropoff_longitude, 6))
) WITH (connector = 'file', path = '${RIDES_CSV:-off}', expectations = 'suite.json', batch_rows = 500000);

CREATE VIEW ride_per_month AS
SELECT pickup_year, pickup_year_month,
       count(*) AS rides, avg(fare_amount) AS average_fare, sum(fare_amount) AS total_fare
FROM rides GROUP BY ALL;

CREATE VIEW ride_amount_per_hour AS
SELECT pickup_year, pickup_year_month, pickup_hour,
       count(*) AS rides, avg(fare_amount) AS average_fare, sum(fare_amount) AS total_fare
FROM rides GROUP BY ALL;

CREATE VIEW taxi_ride_local_per_hour AS
SELECT pickup_year, pickup_year_month, pickup_hour, pickup_cell, dropoff_cell,
       count(*) AS rides, avg(fare_amount) AS average_fare, sum(fare_amount) AS total_fare
FROM rides GROUP BY ALL;

CREATE VIEW taxi_ride_local AS
SELECT pickup_year, pickup_year_month, pickup_cell, dropoff_cell,
       count(*) AS rides, avg(fare_amount) AS average_fare, sum(fare_amount) AS total_fare
FROM rides GROUP BY ALL;

CREATE VIEW taxi_ride_local_ranking AS
SELECT *, rank() OVER (PARTITION BY pickup_year_month ORDER BY rides DESC) AS rank FROM taxi_ride_local;

-- Rides come in no order, so each sync may touch every month.
CREATE SINK ride_per_month_lake FROM ride_per_month WITH (connector = 'lake',
  path = '${LAKE:-out}/ride_per_month', partition_by = 'pickup_year, pickup_year_month', every = '30s');
CREATE SINK ride_amount_per_hour_lake FROM ride_amount_per_hour WITH (connector = 'lake',
  path = '${LAKE:-out}/ride_amount_per_hour', partition_by = 'pickup_year, pickup_year_month', every = '30s');
CREATE SINK taxi_ride_local_per_hour_lake FROM taxi_ride_local_per_hour WITH (connector = 'lake',
  path = '${LAKE:-out}/taxi_ride_local_per_hour', partition_by = 'pickup_year, pickup_year_month', every = '30s');
CREATE SINK taxi_ride_local_lake FROM taxi_ride_local WITH (connector = 'lake',
  path = '${LAKE:-out}/taxi_ride_local', partition_by = 'pickup_year, pickup_year_month', every = '30s');
CREATE SINK taxi_ride_local_ranking_lake FROM taxi_ride_local_ranking WITH (connector = 'lake',
  path = '${LAKE:-out}/taxi_ride_local_ranking', partition_by = 'pickup_year, pickup_year_month', every = '30s');

-- For the dashboards. Without a year, they cover all.
CREATE QUERY totals(year INTEGER DEFAULT NULL) AS
SELECT sum(rides) AS rides, sum(total_fare) / sum(rides) AS average_fare, sum(total_fare) AS total_fare, count(*) AS months
FROM ride_per_month WHERE pickup_year = coalesce($year, pickup_year);

CREATE QUERY months(year INTEGER DEFAULT NULL) AS
SELECT strptime(pickup_year_month, '%Y-%m')::DATE AS month, rides, average_fare
FROM ride_per_month WHERE pickup_year = coalesce($year, pickup_year);

CREATE QUERY week(year INTEGER DEFAULT NULL) AS
SELECT strftime(pickup_hour, '%a') AS day, isodow(pickup_hour) AS day_number, hour(pickup_hour) AS hour, sum(rides) AS rides
FROM ride_amount_per_hour WHERE pickup_year = coalesce($year, pickup_year) GROUP BY ALL;

CREATE QUERY routes(year INTEGER DEFAULT NULL, month VARCHAR DEFAULT NULL) AS
SELECT pickup_cell, dropoff_cell, sum(rides) AS rides, sum(total_fare) / sum(rides) AS average_fare
FROM taxi_ride_local
WHERE pickup_year = coalesce($year, pickup_year) AND pickup_year_month = coalesce($month, pickup_year_month)
  AND pickup_cell <> dropoff_cell
GROUP BY ALL ORDER BY rides DESC, pickup_cell, dropoff_cell LIMIT 60;

CREATE VIEW failures AS
SELECT coalesce(nullif(regexp_extract(reason, '(?:column "|^)(\w+)[":]', 1), ''), 'row') AS field,
       regexp_replace(reason, '.* came before$', 'be unique')
         .regexp_replace('(expect_column_values_to_| fails.*|: .*)', '', 'g')
         .regexp_replace('\{"min_value":(.*),"max_value":(.*)\}', '\1 and \2').replace('_', ' ') AS rule,
       count(*) AS rows
FROM freshet.rejects GROUP BY ALL;

CREATE QUERY quality() AS
SELECT accepted, rejected, 100 * rejected / (accepted + rejected) AS rejected_pct
FROM (SELECT coalesce(sum(rides), 0) AS accepted FROM ride_per_month), (SELECT count(*) AS rejected FROM freshet.rejects);
