-- Click-stream analytics over a web server's access log, in common or combined format.

CREATE STREAM hits (
  ts       TIMESTAMPTZ NOT NULL,
  ip       VARCHAR NOT NULL,
  method   VARCHAR,
  path     VARCHAR,
  status   INTEGER,
  bytes    BIGINT,
  referrer VARCHAR,
  -- The path's first folder: Home Owner for /home-owner/quote. Images, styles and scripts have none.
  category VARCHAR AS (CASE WHEN NOT is_asset(path) THEN title(regexp_extract(path, '^/([\w-]+)([/?]|$)', 1)) END),
  channel  VARCHAR AS (channel_of(path, referrer)),
  WATERMARK FOR ts AS ts - INTERVAL 5 SECOND
) WITH (connector = 'file', path = '${ACCESS_LOG:-access.log}', format = 'access_log');

-- A log has addresses and no places, so a file says where each network is.
CREATE TABLE places (network VARCHAR PRIMARY KEY, city VARCHAR, lat DOUBLE, lon DOUBLE)
WITH (connector = 'file', path = '${PLACES:-places.csv}', mirror = true);

CREATE MACRO is_asset(path) AS regexp_matches(path, '(?i)\.(css|js|png|jpe?g|gif|svg|webp|ico|xbm|ttf|woff2?)(\?|$)');

CREATE MACRO title(folder) AS
  if(folder = '', 'Front Page', array_to_string([upper(w[1]) || w[2:] FOR w IN string_split(folder, '-')], ' '));

CREATE MACRO channel_of(path, referrer) AS CASE
  WHEN regexp_matches(path, 'gclid=|utm_medium=cpc') THEN 'Ads'
  WHEN contains(path, 'utm_medium=email') THEN 'Email'
  WHEN referrer IS NULL THEN 'Direct'
  WHEN regexp_matches(referrer, '^https?://([^/]*\.)?(google|bing|duckduckgo|yahoo|yandex|baidu)\.') THEN 'Search'
  WHEN regexp_matches(referrer, '^https?://([^/]*\.)?((facebook|instagram|linkedin|reddit|x)\.com|t\.co)\b') THEN 'Social'
  ELSE 'Referral'
END;

-- A form that was accepted, or a download.
CREATE MACRO converts(method, path, status) AS status < 400 AND (method = 'POST' OR regexp_matches(path, '\.(pdf|zip|gz|mpg)$'));

-- An address's first two groups, or a host name's last.
CREATE MACRO network_of(ip) AS regexp_extract(ip, '^\d+\.\d+|^\w*:\w*|\w+$');

-- The live page ---------------------------------------------------------------------------------------------------

CREATE VIEW active_users WITH (retention = '6 hours') AS
SELECT window_start, window_end, category, count(DISTINCT ip) AS users
FROM HOP(hits, ts, INTERVAL 5 SECOND, INTERVAL 30 SECOND)
WHERE category IS NOT NULL
GROUP BY ALL;

-- A visit ends after half an hour without a page. It belongs to the first category that it opens.
CREATE VIEW visits AS
SELECT ip, window_start AS started,
       arg_min(split_part(path, '?', 1), ts) AS landing_page,
       arg_min(channel, ts) AS channel,
       arg_min(category, (category = 'Front Page', ts)) AS category,
       count(*) AS pages,
       epoch(max(ts) - min(ts)) AS seconds,
       count(*) FILTER (converts(method, path, status)) > 0 AS converted
FROM SESSION((FROM hits WHERE category IS NOT NULL), ts, INTERVAL 30 MINUTE, ip)
GROUP BY ip, window_start;

CREATE VIEW per_minute WITH (retention = '1 day') AS
SELECT window_start, window_end, channel, landing_page,
       count(*) AS visits, count(*) FILTER (pages = 1) AS bounces, sum(pages) AS pages, sum(seconds) AS seconds
FROM TUMBLE(visits, started, INTERVAL 1 MINUTE)
GROUP BY ALL;

-- Each minute sums up the half hour before it: a visit that has just begun always looks like a bounce.
CREATE QUERY engagement(since TIMESTAMPTZ DEFAULT '-infinity') AS
SELECT window_start,
       sum(sum(visits)) OVER half_hour AS visits,
       100 * sum(sum(bounces)) OVER half_hour / sum(sum(visits)) OVER half_hour AS bounce_rate_pct,
       sum(sum(seconds)) OVER half_hour / sum(sum(visits)) OVER half_hour AS time_spent_seconds
FROM per_minute WHERE window_start >= $since - INTERVAL 30 MINUTE
GROUP BY window_start
WINDOW half_hour AS (ORDER BY window_start RANGE INTERVAL 29 MINUTE PRECEDING);

CREATE QUERY channels(since TIMESTAMPTZ DEFAULT '-infinity', until TIMESTAMPTZ DEFAULT 'infinity') AS
SELECT channel, sum(pages) AS hits, sum(visits) AS visits
FROM per_minute WHERE window_end > $since AND window_start < $until
GROUP BY channel ORDER BY hits DESC, channel;

-- Pages with too few visits to tell are left out.
CREATE QUERY bouncing_pages(since TIMESTAMPTZ DEFAULT '-infinity', until TIMESTAMPTZ DEFAULT 'infinity') AS
SELECT landing_page AS page, 100 * sum(bounces) / sum(visits) AS bounce_rate_pct, sum(visits) AS visits
FROM per_minute WHERE window_end > $since AND window_start < $until
GROUP BY page QUALIFY sum(visits) > greatest(1, sum(sum(visits)) OVER () / 100)
ORDER BY bounce_rate_pct DESC, visits DESC, page LIMIT 10;

-- The history page ------------------------------------------------------------------------------------------------

-- Each visit, with what its user had done by its end.
CREATE VIEW journeys AS
SELECT ip, started, channel, category, pages, converted,
       count(*) OVER so_far AS nth,
       sum(seconds) OVER so_far AS seconds_so_far,
       converted AND count(*) FILTER (converted) OVER so_far = 1 AS first_conversion
FROM visits
WINDOW so_far AS (PARTITION BY ip ORDER BY started);

-- The queries below read only these two, so they take as long over ten million hits as over ten thousand.
CREATE VIEW per_day AS
SELECT window_start, window_end, category, channel,
       count(*) AS visits,
       count(*) FILTER (pages = 1) AS bounced,
       count(*) FILTER (pages > 3) AS engaged,
       count(*) FILTER (nth = 1) AS first_visits,
       count(*) FILTER (nth = 2) AS second_visits,
       count(*) FILTER (converted) AS conversions,
       count(*) FILTER (first_conversion) AS new_customers,
       sum(nth) FILTER (first_conversion) AS visits_to_convert,
       sum(seconds_so_far) FILTER (first_conversion) AS seconds_to_convert
FROM TUMBLE(journeys, started, INTERVAL 1 DAY)
GROUP BY ALL;

CREATE VIEW new_users AS
SELECT window_start, window_end, network_of(ip) AS network, count(*) AS users
FROM TUMBLE(journeys, started, INTERVAL 1 DAY) WHERE nth = 1
GROUP BY ALL;

CREATE QUERY categories(since TIMESTAMPTZ DEFAULT '-infinity', until TIMESTAMPTZ DEFAULT 'infinity') AS
SELECT category, sum(visits) AS visits, 100 * sum(conversions) / sum(visits) AS conversion_pct,
       sum(engaged) AS four_pages_or_more, sum(visits - bounced - engaged) AS two_or_three_pages, sum(bounced) AS one_page,
       sum(visits - first_visits - second_visits) AS later_visits, sum(second_visits) AS second_visits, sum(first_visits) AS first_visits
FROM per_day WHERE window_end > $since AND window_start < $until
GROUP BY category ORDER BY visits DESC, category;

CREATE QUERY conversions(since TIMESTAMPTZ DEFAULT '-infinity', until TIMESTAMPTZ DEFAULT 'infinity') AS
SELECT category, channel, sum(conversions) AS conversions
FROM per_day WHERE window_end > $since AND window_start < $until AND conversions > 0
GROUP BY category, channel ORDER BY sum(sum(per_day.conversions)) OVER (PARTITION BY category) DESC, category, channel;

CREATE QUERY first_conversions(since TIMESTAMPTZ DEFAULT '-infinity', until TIMESTAMPTZ DEFAULT 'infinity') AS
SELECT window_start::DATE AS day, category, sum(new_customers) AS customers,
       sum(visits_to_convert) / customers AS avg_visits, sum(seconds_to_convert) / customers AS avg_time_spent_seconds
FROM per_day WHERE window_end > $since AND window_start < $until AND new_customers > 0
GROUP BY day, category;

CREATE QUERY cities(since TIMESTAMPTZ DEFAULT '-infinity', until TIMESTAMPTZ DEFAULT 'infinity') AS
SELECT coalesce(city, network) AS place, lat, lon, sum(users) AS users
FROM new_users LEFT JOIN places USING (network) WHERE window_end > $since AND window_start < $until
GROUP BY ALL ORDER BY users DESC, place;
