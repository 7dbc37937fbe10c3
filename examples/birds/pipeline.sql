-- Bird Feed: sightings in Central Park, as they happen and by the day.

SET TimeZone = 'America/New_York';

-- Every sighting is kept. `id` is the bird, and `name` its species.
CREATE STREAM sightings (
  id        VARCHAR NOT NULL,
  name      VARCHAR NOT NULL,
  family    VARCHAR,
  lat       DOUBLE CHECK (lat BETWEEN -90 AND 90),
  lon       DOUBLE CHECK (lon BETWEEN -180 AND 180),
  timestamp TIMESTAMPTZ NOT NULL,
  WATERMARK FOR timestamp AS timestamp - INTERVAL 2 SECOND
) WITH (connector = 'file', path = '${SIGHTINGS:-off}');

-- The ten species seen most in the last minute, every 5 seconds.
CREATE VIEW trending WITH (retention = '10 minutes') AS
SELECT window_start, window_end, name, count(*) AS sightings
FROM HOP(sightings, timestamp, INTERVAL 5 SECOND, INTERVAL 1 MINUTE)
GROUP BY window_start, window_end, name
QUALIFY row_number() OVER (PARTITION BY window_end ORDER BY sightings DESC, name) <= 10;

CREATE QUERY trending_now() AS FROM LAST_WINDOW(trending) ORDER BY sightings DESC, name;

-- Where each bird was seen last.
CREATE VIEW positions WITH (retention = '1 minute') AS
SELECT DISTINCT ON (id) id, name, lat, lon, timestamp FROM sightings ORDER BY id, timestamp DESC;

CREATE QUERY near_me(lat DOUBLE, lon DOUBLE, meters DOUBLE DEFAULT 50) AS
SELECT name, id, distance_m(lat, lon, $lat, $lon) AS distance_meters, timestamp AS seen
FROM positions WHERE timestamp > now() - INTERVAL 10 SECOND AND distance_meters <= $meters
ORDER BY distance_meters, id;

CREATE QUERY hotspots() AS
SELECT geohash(lat, lon, 7) AS cell, count(*) AS birds
FROM positions WHERE timestamp > now() - INTERVAL 10 SECOND AND cell IS NOT NULL
GROUP BY cell ORDER BY birds DESC, cell LIMIT 40;

-- A bird has one species, so a family's unique birds, or everyone's, are the sum of these.
CREATE VIEW daily AS
SELECT window_start::DATE AS day, family, name, count(*) AS sightings, count(DISTINCT id) AS unique_birds
FROM TUMBLE(sightings, timestamp, INTERVAL 1 DAY)
GROUP BY window_start, family, name;

CREATE MACRO matches(search, name, family) AS contains(lower(concat(name, '|', family)), lower(search));

CREATE QUERY history(bird VARCHAR DEFAULT '') AS
SELECT day, sum(sightings) AS sightings, sum(unique_birds) AS unique_birds
FROM daily WHERE day > watermark('sightings')::DATE - 7 AND matches($bird, name, family)
GROUP BY day ORDER BY day;

CREATE QUERY by_family(bird VARCHAR DEFAULT '') AS
SELECT day, family, sum(sightings) AS sightings, sum(unique_birds) AS unique_birds
FROM daily WHERE day > watermark('sightings')::DATE - 7 AND matches($bird, name, family)
GROUP BY day, family ORDER BY day DESC, sightings DESC, family;

CREATE QUERY by_name(bird VARCHAR DEFAULT '') AS
FROM daily WHERE day > watermark('sightings')::DATE - 7 AND matches($bird, name, family)
ORDER BY day DESC, sightings DESC, name;

-- What the search box suggests.
CREATE QUERY names() AS SELECT name FROM daily UNION SELECT family FROM daily;
