// Measures ad-hoc SQL over HTTP: the first query, which starts a child process, later ones, and the child's memory.
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { serveProject } from '../test/browser/server.ts';
import { median, printTable, whole } from './report.ts';

const [batches, batchRows, repeats] = [10, 100_000, 15];
/** As between two queries of a person. */
const pauseMs = 100;

const project = await serveProject({
  'pipeline.sql': `
    CREATE STREAM hits (path VARCHAR, bytes INTEGER, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
    CREATE VIEW paths AS SELECT path, count(*) AS hits FROM hits GROUP BY path;`,
});

async function timed(sql: string): Promise<number> {
  await sleep(pauseMs);
  const began = performance.now();
  const response = await fetch(`${project.url}api/v1/sql`, { method: 'POST', body: JSON.stringify({ sql }) });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return performance.now() - began;
}

/** The grandchildren of this process. */
function childMegabytes(): number {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' }).trim().split('\n');
  const all = lines.map((line) => line.trim().split(/\s+/).map(Number));
  const servers = all.filter(([, parent]) => parent === process.pid).map(([id]) => id);
  return all.filter(([, parent]) => servers.includes(parent)).reduce((sum, [, , rss = 0]) => sum + rss / 1024, 0);
}

try {
  for (let batch = 0; batch < batches; batch++) {
    const row = (n: number): object => ({
      path: `/page/${n % 100}`,
      bytes: n % 9973,
      ts: Date.UTC(2026, 0, 1) + n * 100,
    });
    await project.push(
      'hits',
      Array.from({ length: batchRows }, (_, n) => row(batch * batchRows + n)),
    );
  }
  await project.read('views/paths');
  const rows = [['SELECT 1, with no child process', whole(await timed('SELECT 1')), whole(childMegabytes())]];
  for (const sql of [
    'SELECT 1',
    'FROM paths',
    'FROM hits LIMIT 10000',
    'SELECT window_start, sum(bytes) FROM TUMBLE(hits, ts, INTERVAL 1 HOUR) GROUP BY ALL',
  ]) {
    const times: number[] = [];
    while (times.length < repeats) times.push(await timed(sql));
    rows.push([sql, whole(median(times)), whole(childMegabytes())]);
  }
  printTable(`Ad-hoc SQL beside ${whole(batches * batchRows)} rows`, ['query', 'median ms', 'child MB'], rows);
} finally {
  await project.close();
}
