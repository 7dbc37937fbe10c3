-- Bike-share availability, from any system that publishes GBFS.

SET TimeZone = 'Europe/Paris';

CREATE TABLE stations (
  station_id VARCHAR PRIMARY KEY,
  name       VARCHAR,
  address    VARCHAR,
  capacity   INTEGER,
  lat        DOUBLE,
  lon        DOUBLE
) WITH (connector = 'gbfs', url = '${GBFS_URL:-off}', feed = 'station_information', every = '60s');

-- A station gets a row when its status changes. Its time is the feed's: some stations' own clocks are years off.
CREATE STREAM status (
  station_id          VARCHAR NOT NULL,
  num_bikes_available INTEGER NOT NULL,
  num_docks_available INTEGER,
  is_renting          BOOLEAN NOT NULL,
  last_updated        TIMESTAMPTZ DEFAULT now(),
  WATERMARK FOR last_updated AS last_updated - INTERVAL 1 MINUTE
) WITH (connector = 'gbfs', url = '${GBFS_URL:-off}', feed = 'station_status', every = '${STATUS_EVERY:-35s}');

-- The stations that rent, as they are now. A status waits here for its station.
CREATE VIEW availability AS
SELECT station_id, name, address, capacity, lat, lon, num_bikes_available AS bikes, num_docks_available AS docks,
       CASE WHEN bikes = 0 AND docks > 0 THEN 'empty' WHEN docks = 0 AND bikes > 0 THEN 'full' END AS state
FROM (SELECT DISTINCT ON (station_id) * FROM status ORDER BY station_id, last_updated DESC)
JOIN stations USING (station_id)
WHERE is_renting;

-- Each status, with the bikes that came or went since the one before.
CREATE VIEW changes AS
SELECT s.last_updated AS ts, s.station_id, s.num_bikes_available AS bikes, s.num_docks_available AS docks,
       s.num_bikes_available - before.num_bikes_available AS change
FROM status s ASOF LEFT JOIN status before ON s.station_id = before.station_id AND s.last_updated > before.last_updated
WHERE s.is_renting;

CREATE VIEW hourly AS
SELECT window_start, window_end, station_id,
       sum(greatest(-change, 0)) AS departures, sum(greatest(change, 0)) AS arrivals,
       avg(100 * bikes / nullif(bikes + docks, 0)) AS fill_pct
FROM TUMBLE(changes, ts, INTERVAL 1 HOUR)
GROUP BY window_start, window_end, station_id;

CREATE VIEW last_emptied AS
SELECT station_id, max(ts) AS empty_since FROM changes WHERE bikes = 0 AND change IS DISTINCT FROM 0 GROUP BY station_id;

CREATE QUERY stays_empty() AS
SELECT station_id, name, address, empty_since FROM availability JOIN last_emptied USING (station_id)
WHERE state = 'empty' AND empty_since <= now() - INTERVAL 30 MINUTE;

CREATE SINK alerts FROM stays_empty WITH (connector = 'webhook', url = '${ALERT_URL:-off}', key = 'station_id');

CREATE QUERY totals() AS
SELECT sum(bikes) AS bikes, sum(docks) AS free_docks, count(*) AS stations,
       count(*) FILTER (state = 'empty') AS empty, count(*) FILTER (state = 'full') AS "full"
FROM availability;

-- Each empty station asks its nearest full one, which serves the nearest of those that ask.
CREATE QUERY moves(meters DOUBLE DEFAULT 2000) AS
SELECT DISTINCT ON (from_id) * FROM (
  SELECT DISTINCT ON (e.station_id)
         f.station_id AS from_id, f.name AS from_station, f.lat AS from_lat, f.lon AS from_lon,
         e.station_id AS to_id, e.name AS to_station, e.lat AS to_lat, e.lon AS to_lon,
         (least(f.bikes, e.docks) + 1) // 2 AS bikes, round(distance_m(f.lat, f.lon, e.lat, e.lon)) AS distance_meters
  FROM availability f, availability e
  WHERE f.state = 'full' AND e.state = 'empty' AND distance_meters <= $meters
  ORDER BY e.station_id, distance_meters, from_id
) ORDER BY from_id, distance_meters, to_id;

-- History is kept by id, so it outlives a station's entry in the feed.
CREATE MACRO label(name, id) AS coalesce(nullif(name, ''), 'Station ' || id);

CREATE QUERY traffic(since TIMESTAMPTZ DEFAULT '-infinity', until TIMESTAMPTZ DEFAULT 'infinity') AS
SELECT station_id, label(name, station_id) AS station, sum(departures) AS departures, sum(arrivals) AS arrivals
FROM hourly LEFT JOIN stations USING (station_id)
WHERE window_end > $since AND window_start < $until
GROUP BY ALL;

CREATE QUERY traffic_per_hour() AS
SELECT window_start, window_end, sum(departures) AS departures, sum(arrivals) AS arrivals FROM hourly GROUP BY ALL;

CREATE QUERY latest_changes() AS
SELECT ts, station_id, label(name, station_id) AS station, change, bikes
FROM (FROM changes WHERE change <> 0 ORDER BY ts DESC, station_id LIMIT 50) LEFT JOIN stations USING (station_id);

CREATE QUERY station_day(station VARCHAR) AS
SELECT ts, bikes, docks FROM changes
WHERE station_id = $station AND ts > (SELECT max(window_end) FROM hourly WHERE station_id = $station) - INTERVAL 25 HOUR;

CREATE QUERY usual_fill(stations INTEGER DEFAULT 20) AS
WITH usual AS (SELECT station_id, hour(window_start) AS hour, avg(fill_pct) AS fill_pct FROM hourly GROUP BY ALL),
     swinging AS (SELECT station_id FROM usual GROUP BY ALL ORDER BY max(fill_pct) - min(fill_pct) DESC, station_id LIMIT $stations)
SELECT label(name, station_id) AS station, hour, fill_pct
FROM usual JOIN swinging USING (station_id) LEFT JOIN stations USING (station_id);
