export interface Workload {
  name: string;
  /** The result's columns, with Flink's types. */
  columns: Record<string, string>;
  /** Each engine's SELECT over `sightings`. */
  freshet: string;
  flink: string;
  duckdb: string;
  /** Flink's SELECT takes rows back, so its sink has to write a change log. */
  flinkRetracts?: boolean;
}

const window = { window_start: 'TIMESTAMP(3)', window_end: 'TIMESTAMP(3)' };
const northernTenth = 'lat > 40.796783';

const filter: Workload = {
  name: 'filter',
  columns: { id: 'BIGINT', name: 'STRING', lat: 'DOUBLE', lon: 'DOUBLE', ts: 'TIMESTAMP_LTZ(3)' },
  freshet: `SELECT id, name, lat, lon, timestamp AS ts FROM sightings WHERE ${northernTenth}`,
  flink: `SELECT id, name, lat, lon, ts FROM sightings WHERE ${northernTenth}`,
  duckdb: `SELECT id, name, lat, lon, ts FROM sightings WHERE ${northernTenth}`,
};

const hop: Workload = {
  name: 'hop',
  columns: { ...window, name: 'STRING', sightings: 'BIGINT' },
  freshet: `
    SELECT window_start, window_end, name, count(*) AS sightings
    FROM HOP(sightings, timestamp, INTERVAL 5 SECOND, INTERVAL 1 MINUTE)
    GROUP BY window_start, window_end, name`,
  flink: `
    SELECT window_start, window_end, name, count(*) AS sightings
    FROM HOP(TABLE sightings, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '1' MINUTE)
    GROUP BY window_start, window_end, name`,
  duckdb: `
    SELECT make_timestamp_ms(start * 5000) AS window_start, make_timestamp_ms(start * 5000 + 60000) AS window_end,
      name, sightings
    FROM (
      SELECT pane - back AS start, name, sum(n)::BIGINT AS sightings
      FROM (SELECT timestamp // 5000 AS pane, name, count(*) AS n FROM sightings GROUP BY ALL), range(12) AS hops(back)
      GROUP BY ALL)`,
};

const place = 'row_number() OVER (PARTITION BY window_end ORDER BY sightings DESC, name)';

export const top: Workload = {
  name: 'top',
  columns: hop.columns,
  freshet: `${hop.freshet} QUALIFY ${place} <= 10`,
  // Partitioning by both bounds would choose Flink's window Top-N, which runs on one core and takes twice as long.
  flinkRetracts: true,
  flink: `
    SELECT window_start, window_end, name, sightings
    FROM (SELECT *, ${place} AS place FROM (${hop.flink})) WHERE place <= 10`,
  duckdb: `FROM (${hop.duckdb}) QUALIFY ${place} <= 10`,
};

const latest: Workload = {
  name: 'latest',
  columns: { id: 'BIGINT', name: 'STRING', family: 'STRING', lat: 'DOUBLE', lon: 'DOUBLE', ts: 'TIMESTAMP_LTZ(3)' },
  freshet: `
    SELECT DISTINCT ON (name) id, name, family, lat, lon, timestamp AS ts FROM sightings ORDER BY name, timestamp DESC`,
  // One window over the whole input, so that Flink too writes each name once, and not each of its updates.
  flink: `
    SELECT id, name, family, lat, lon, ts
    FROM (
      SELECT *, row_number() OVER (PARTITION BY window_start, window_end, name ORDER BY ts DESC) AS place
      FROM TUMBLE(TABLE sightings, DESCRIPTOR(ts), INTERVAL '1' DAY))
    WHERE place = 1`,
  duckdb: `
    SELECT name, unnest(arg_max({id: id, family: family, lat: lat, lon: lon, ts: ts}, ts)) FROM sightings GROUP BY name`,
};

const distinct: Workload = {
  name: 'distinct',
  columns: { ...window, family: 'STRING', sightings: 'BIGINT', names: 'BIGINT' },
  freshet: `
    SELECT window_start, window_end, family, count(*) AS sightings, count(DISTINCT name) AS names
    FROM TUMBLE(sightings, timestamp, INTERVAL 10 SECOND)
    GROUP BY window_start, window_end, family`,
  flink: `
    SELECT window_start, window_end, family, count(*) AS sightings, count(DISTINCT name) AS names
    FROM TUMBLE(TABLE sightings, DESCRIPTOR(ts), INTERVAL '10' SECOND)
    GROUP BY window_start, window_end, family`,
  duckdb: `
    SELECT make_timestamp_ms(timestamp // 10000 * 10000) AS window_start, window_start + INTERVAL 10 SECOND AS window_end,
      family, count(*) AS sightings, count(DISTINCT name) AS names
    FROM sightings GROUP BY ALL`,
};

export const workloads = [filter, hop, top, latest, distinct];
