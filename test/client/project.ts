/** A project with most types, and names that are awkward in a URL. */
export const pipeline = `
CREATE STREAM sales (
  item VARCHAR NOT NULL, amount INTEGER, serial BIGINT, price DECIMAL(10, 2), ratio DOUBLE, paid BOOLEAN,
  size ENUM('s', 'l'), tags VARCHAR[], shop STRUCT(name VARCHAR, floor INTEGER), extra JSON, counts MAP(VARCHAR, INTEGER),
  day DATE, ts TIMESTAMPTZ NOT NULL DEFAULT now(), loud VARCHAR AS (upper(item)),
  WATERMARK FOR ts AS ts - INTERVAL 5 SECOND
);
CREATE STREAM numbers (n INTEGER);
CREATE STREAM requests (path VARCHAR, status INTEGER) WITH (format = 'access_log');
CREATE TABLE "café stock" (item VARCHAR PRIMARY KEY, "in store" INTEGER);
CREATE VIEW totals AS SELECT item, count(*) AS sales, max(amount) AS most FROM sales GROUP BY item;
CREATE VIEW minutes AS SELECT window_start, count(*) AS sales FROM TUMBLE(sales, ts, INTERVAL 1 MINUTE) GROUP BY ALL;
CREATE QUERY sold(item VARCHAR, "limit" INTEGER DEFAULT 100) AS
SELECT amount, ts FROM sales WHERE item = $item AND amount <= $limit ORDER BY amount DESC;
CREATE QUERY recent(since TIMESTAMPTZ) AS SELECT count(*) AS sales FROM sales WHERE ts >= $since;
CREATE QUERY items() AS SELECT item FROM totals ORDER BY item;
`;
