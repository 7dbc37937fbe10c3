-- A job's counters, from the log lines that it sends over GELF.

CREATE STREAM logs (
  timestamp     TIMESTAMPTZ NOT NULL,
  host          VARCHAR,
  uuid          VARCHAR,
  severity      VARCHAR,
  loggername    VARCHAR,
  thread        VARCHAR,
  short_message VARCHAR,
  full_message  VARCHAR,
  stacktrace    VARCHAR,
  -- logstash-gelf cuts the short one off at 249 characters.
  message       VARCHAR AS (coalesce(full_message, short_message)),
  WATERMARK FOR timestamp AS timestamp - INTERVAL 5 SECOND
) WITH (connector = 'gelf', port = '${GELF_PORT:-12201}');

-- Spark starts a Beam counter's name with the id of the run, and ends it with the class and the counter.
CREATE MACRO short_name(name) AS if(contains(name, '.Beam.Metrics.'), regexp_extract(name, '\w+\.\w+$'), name);

-- NULL for gauges such as RUNNING, [a.txt, b.txt] and NaN.
CREATE MACRO as_number(text) AS if(isfinite(try_cast(text AS DOUBLE)), try_cast(text AS DOUBLE), NULL);

-- One row for each line such as "type=GAUGE, name=MetricsPipeline.foo, value=41.0".
CREATE VIEW metrics AS
SELECT timestamp, uuid, pairs['type'] AS type, short_name(pairs['name']) AS name,
       as_number(coalesce(pairs['value'], pairs['count'])) AS value, pairs
FROM (SELECT timestamp, uuid, parse_kv(message) AS pairs FROM logs WHERE starts_with(message, 'type='))
WHERE pairs['name'] IS NOT NULL;

CREATE VIEW final_values AS
SELECT DISTINCT ON (uuid, name) uuid, name, type, value, pairs['value'] AS text, timestamp
FROM metrics ORDER BY uuid, name, timestamp DESC;

CREATE MACRO is_counter(type, name) AS type = 'COUNTER' OR contains(name, 'MetricsPipeline.');

CREATE QUERY counters() AS SELECT timestamp, uuid, name, value FROM metrics WHERE is_counter(type, name);

CREATE QUERY runs() AS
SELECT uuid, max(timestamp) AS last_report, any_value(text) FILTER (name = 'state') AS state,
       any_value(value) FILTER (name LIKE '%MetricsPipeline.foo') AS foo,
       any_value(value) FILTER (name LIKE '%MetricsPipeline.nonfoo') AS nonfoo,
       100 * foo / (foo + nonfoo) AS foo_pct
FROM final_values GROUP BY uuid;

CREATE QUERY search_logs(pattern VARCHAR DEFAULT '*') AS
SELECT timestamp, uuid, severity, loggername AS logger, thread, message, stacktrace FROM logs
WHERE $pattern = '*' OR short_name(parse_kv(message)['name']) GLOB '*' || $pattern || '*';

-- Each other pair that holds a number: a timer's mean and p95, or a key that is new today.
CREATE QUERY statistics(metric VARCHAR) AS
SELECT timestamp, uuid, pair.key AS statistic, as_number(pair.value) AS value
FROM (SELECT timestamp, uuid, unnest(map_entries(pairs)) AS pair FROM metrics WHERE name = $metric)
WHERE pair.key <> 'count' AND as_number(pair.value) IS NOT NULL;
