import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { readDashboards } from '../../src/dashboards/read.ts';
import { drawBlueprint } from '../../src/engine/blueprint.ts';
import { relationsOf } from '../../src/engine/outline.ts';
import { renderDiagnostics } from '../../src/project/render.ts';
import { folder } from '../project/folder.ts';

const hits = `CREATE STREAM hits (
  page VARCHAR, zip VARCHAR, status INT, sent_bytes BIGINT, took_ms DOUBLE, tags VARCHAR[], lat DOUBLE, lon DOUBLE,
  ts TIMESTAMPTZ NOT NULL, WATERMARK FOR ts AS ts
);`;

/** The relations of a project that has the stream `hits` and these statements. */
export async function planned(sql) {
  const directory = mkdtempSync(join(tmpdir(), 'freshet-plan-'));
  writeFileSync(join(directory, 'pipeline.sql'), hits + sql);
  const blueprint = await drawBlueprint(directory, {}).finally(() => rmSync(directory, { recursive: true }));
  expect(renderDiagnostics(blueprint.diagnostics.filter(({ severity }) => severity === 'error'))).toBe('');
  return relationsOf(blueprint.project, blueprint, blueprint.syntax).finally(blueprint.close);
}

export const shopViews = `
CREATE VIEW totals AS SELECT count(*) AS hits, avg(took_ms) AS latency FROM hits;
CREATE VIEW per_minute AS SELECT window_start, count(*) AS hits, sum(sent_bytes) AS traffic, avg(took_ms) AS latency
  FROM TUMBLE(hits, ts, INTERVAL 1 MINUTE) GROUP BY ALL;
CREATE VIEW by_page AS SELECT window_start, page, count(*) AS hits FROM TUMBLE(hits, ts, INTERVAL 1 MINUTE) GROUP BY ALL;
CREATE VIEW pages AS SELECT page, count(*) AS hits FROM hits GROUP BY page;
CREATE VIEW week AS SELECT dayname(ts) AS weekday, hour(ts) AS hour, count(*) AS hits FROM hits GROUP BY ALL;
CREATE VIEW areas AS SELECT geohash(lat, lon, 5) AS area, count(*) AS hits FROM hits GROUP BY ALL;
CREATE QUERY slow(over DOUBLE, zip VARCHAR DEFAULT '') AS SELECT page, took_ms FROM hits WHERE took_ms > $over AND zip >= $zip;
CREATE QUERY recent(since TIMESTAMPTZ) AS SELECT count(*) AS hits FROM hits WHERE ts >= $since;`;

export const shopSql = hits + shopViews;

/** Reads files against relations. A string is the contents of dashboards/main.yaml. */
export function readWith(relations, files) {
  return readDashboards(folder(typeof files === 'string' ? { 'dashboards/main.yaml': files } : files), relations, []);
}

export const square = (name = 'square') =>
  JSON.stringify({
    type: 'FeatureCollection',
    features: [{ type: 'Feature', properties: { name }, geometry: { type: 'Point', coordinates: [2.35, 48.85] } }],
  });
