-- Click-stream analytics over a web server's access log, in common or combined format.

CREATE STREAM hits (
  ts       TIMESTAMPTZ NOT NULL,
  ip       VARCHAR NOT NULL,
  method   VARCHAR,
  path     VARCHAR,
  status   INTEGER,
  bytes    BIGINT,
  referrer VARCHAR,
  WATERMARK FOR ts AS ts - INTERVAL 5 SECOND
) WITH (connector = 'file', path = '${ACCESS_LOG:-out/simulated.log}', format = 'access_log');

-- The path's first folder: /condo for /condo/quote, and / for /favicon.ico.
CREATE MACRO category_of(path) AS '/' || regexp_extract(path, '^/([^/?.]*)([/?]|$)', 1);

CREATE MACRO is_asset(path) AS regexp_matches(path, '(?i)\.(css|js|png|jpe?g|gif|svg|webp|ico|xbm|ttf|woff2?)(\?|$)');

CREATE MACRO channel_of(path, referrer) AS CASE
  WHEN regexp_matches(path, 'gclid=|utm_medium=cpc') THEN 'Ads'
  WHEN contains(path, 'utm_medium=email') THEN 'Email'
  WHEN referrer IS NULL THEN 'Direct'
  WHEN regexp_matches(referrer, '^https?://([^/]*\.)?(google|bing|duckduckgo|yahoo|yandex|baidu)\.') THEN 'Search'
  WHEN regexp_matches(referrer, '^https?://([^/]*\.)?((facebook|instagram|linkedin|reddit|x)\.com|t\.co)\b') THEN 'Social'
  ELSE 'Referral'
END;

CREATE VIEW totals AS
SELECT count(*) AS hits, count(DISTINCT ip) AS clients, sum(bytes) AS sent_bytes,
       100 * avg((status >= 400)::INTEGER) AS errors_pct
FROM hits;

CREATE VIEW hits_per_category WITH (retention = '6 hours') AS
SELECT window_start, window_end, category_of(path) AS category, count(*) AS hits
FROM HOP(hits, ts, INTERVAL 5 SECOND, INTERVAL 1 MINUTE)
GROUP BY ALL;

CREATE VIEW hits_per_hour AS
SELECT window_start, window_end, count(*) AS hits, sum(bytes) AS sent_bytes
FROM TUMBLE(hits, ts, INTERVAL 1 HOUR)
GROUP BY ALL;

CREATE VIEW hits_per_path AS SELECT path, count(*) AS hits FROM hits GROUP BY path;

CREATE VIEW hits_per_status AS SELECT status, count(*) AS hits FROM hits GROUP BY status;

CREATE VIEW latest_hits AS SELECT ts AS "time", ip, method, path, status, bytes, referrer FROM hits;

-- A visit ends after half an hour of silence. Its first page tells where it came from.
CREATE VIEW visits AS
SELECT window_start, window_end, ip,
       arg_min(path, (ts, path)) AS landing_page,
       arg_min(channel_of(path, referrer), (ts, path, referrer)) AS channel,
       count(*) AS pages,
       epoch(max(ts) - min(ts)) AS time_spent_seconds
FROM SESSION(hits, ts, INTERVAL 30 MINUTE, ip)
WHERE NOT is_asset(path)
GROUP BY window_start, window_end, ip;

CREATE VIEW engagement AS
SELECT count(*) AS visits, 100 * avg((pages = 1)::INTEGER) AS bounce_rate_pct,
       avg(time_spent_seconds) AS time_spent_seconds, avg(pages) AS pages_per_visit
FROM visits;

CREATE VIEW channels AS SELECT channel, count(*) AS visits, sum(pages) AS pages FROM visits GROUP BY channel;

CREATE VIEW landing_pages AS
SELECT split_part(landing_page, '?', 1) AS page, 100 * avg((pages = 1)::INTEGER) AS bounces_pct, count(*) AS visits
FROM visits
GROUP BY page
HAVING count(*) >= 10;
