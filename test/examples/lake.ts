// The taxi example's five results, from its lake and from plain DuckDB over the CSV.
import { DuckDBInstance } from '@duckdb/node-api';
import { expect } from 'vitest';

/** A geohash of six letters has 15 bits of each coordinate, longitude first. */
const cell = `CREATE MACRO cell(lat, lon) AS array_to_string([
  '0123456789bcdefghjkmnpqrstuvwxyz'[1 + list_sum([
    ((floor(if(b % 2 = 0, (lon + 180) / 360, (lat + 90) / 180) * 32768)::INT >> (14 - b // 2)) & 1) << (4 - b % 5)
    FOR b IN range(5 * letter, 5 * letter + 5)])::INT]
  FOR letter IN range(6)], '')`;

const valid = `CREATE TABLE valid AS
  SELECT left(pickup_datetime, 4)::INT AS pickup_year, left(pickup_datetime, 7) AS pickup_year_month,
         (left(pickup_datetime, 13) || ':00:00Z')::TIMESTAMPTZ AS pickup_hour, fare_amount::DECIMAL(8, 2) AS fare,
         cell(pickup_latitude, pickup_longitude) AS pickup_cell, cell(dropoff_latitude, dropoff_longitude) AS dropoff_cell
  FROM read_csv($csv, types = {key: 'VARCHAR', pickup_datetime: 'VARCHAR'})
  WHERE fare_amount BETWEEN 2.5 AND 500 AND passenger_count BETWEEN 1 AND 6
    AND pickup_longitude BETWEEN -75 AND -72 AND dropoff_longitude BETWEEN -75 AND -72
    AND pickup_latitude BETWEEN 40 AND 42 AND dropoff_latitude BETWEEN 40 AND 42
  QUALIFY count(*) OVER (PARTITION BY key) = 1`;

const by = (keys) => `SELECT pickup_year, pickup_year_month, ${keys}
  count(*) AS rides, round(avg(fare) + 1e-9, 4) AS average_fare, sum(fare) AS total_fare FROM valid GROUP BY ALL`;

const results = {
  ride_per_month: by(''),
  ride_amount_per_hour: by('pickup_hour,'),
  taxi_ride_local_per_hour: by('pickup_hour, pickup_cell, dropoff_cell,'),
  taxi_ride_local: by('pickup_cell, dropoff_cell,'),
  taxi_ride_local_ranking: `SELECT *, rank() OVER (PARTITION BY pickup_year_month ORDER BY rides DESC) AS rank
    FROM (${by('pickup_cell, dropoff_cell,')})`,
};

/** Resolves to the number of valid rides. */
export async function expectLakeOf(csv, lake) {
  const instance = await DuckDBInstance.create();
  const connection = await instance.connect();
  const rows = async (sql, values) => (await connection.runAndReadAll(sql, values)).getRowObjectsJS();
  try {
    await rows(cell);
    await rows(valid, { csv });
    for (const [name, wanted] of Object.entries(results)) {
      const columns = Object.keys((await rows(`${wanted} LIMIT 1`))[0]).join();
      const held = `SELECT ${columns.replace('average_fare', 'round(average_fare + 1e-9, 4)')}
        FROM read_parquet($files, hive_partitioning = true)`;
      const files = `${lake}/${name}/pickup_year=*/pickup_year_month=*/*.parquet`;
      const differences = `WITH wanted AS (${wanted}), held AS (${held})
        (FROM wanted EXCEPT ALL FROM held) UNION ALL (FROM held EXCEPT ALL FROM wanted) LIMIT 5`;
      expect(await rows(differences, { files }), name).toEqual([]);
    }
    return (await rows('SELECT count(*)::INT AS rides FROM valid'))[0].rides;
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}
