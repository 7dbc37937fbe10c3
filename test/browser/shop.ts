// A small project for the tests of the page's shell.
export const pipeline = `
SET TimeZone = 'America/New_York';
CREATE STREAM sales (ts TIMESTAMPTZ, shop VARCHAR, item VARCHAR, cents INTEGER, WATERMARK FOR ts AS ts - INTERVAL 1 SECOND);
CREATE VIEW total AS SELECT count(*) AS sales, max(item) AS last_item FROM sales;
CREATE VIEW items AS SELECT item, count(*) AS sales, sum(cents) AS cents FROM sales GROUP BY item;
CREATE QUERY shops_of(item VARCHAR) AS SELECT shop, count(*) AS sales FROM sales WHERE item = $item GROUP BY shop ORDER BY shop;
`;

export const sale = (time, item, shop = 'north', cents = 100) => ({ ts: `2024-07-01T${time}Z`, shop, item, cents });

/** The exact values of a number panel. */
export function shownNumbers(region) {
  return region.locator('dd data').evaluateAll((values) => values.map(({ value }) => value));
}

/** Rows of the API as `shownRows` gives them. */
export const asCells = (rows) => rows.map((row) => Object.values(row).map(String));
