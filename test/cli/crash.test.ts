import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, ndjson, post } from '../server/clients.ts';
import { eventually, freshet, rowsOf, server } from './binary.ts';
import { folder } from './folder.ts';

const pipeline = (options = '') => `
CREATE STREAM events (
  id INTEGER NOT NULL, name VARCHAR, ts TIMESTAMPTZ NOT NULL,
  WATERMARK FOR ts AS ts - INTERVAL 5 SECOND
) ${options};
CREATE VIEW per_name AS SELECT name, count(*) AS n, sum(id) AS ids FROM events GROUP BY name;
CREATE VIEW per_hour AS
SELECT window_start, count(*) AS n FROM TUMBLE(events, ts, INTERVAL 1 HOUR) GROUP BY window_start;
CREATE VIEW latest AS SELECT DISTINCT ON (name) name, id FROM events ORDER BY name, ts DESC, id DESC;
`;

const event = (id) => ({ id, name: `name-${id % 97}`, ts: 1_700_000_000_000 + id * 100 - ((id * 7919) % 20_000) });

async function viewsAt(url) {
  const paths = ['per_name?order=name', 'per_hour?order=window_start', 'latest?order=name'];
  return Promise.all(paths.map(async (path) => (await call(`${url}/api/v1/views/${path}`)).json.rows));
}

async function acceptedAt(url) {
  const { relations } = (await call(`${url}/api/v1/project`)).json;
  return relations.find(({ name }) => name === 'events').counts.accepted;
}

test('after kill -9 in the middle of a file, the views are those of an undisturbed run', async () => {
  const total = 300_000;
  const text = ndjson(Array.from({ length: total }, (_, id) => event(id)));
  const files = { 'pipeline.sql': pipeline(`WITH (connector = 'file', path = 'events.jsonl')`) };
  const project = folder({ ...files, 'events.jsonl': '' });

  // The file grows in pieces that end inside a line, so each kill finds it partly read however fast the engine is.
  const piece = Math.ceil(text.length / 4);
  const append = (from, to) => writeFileSync(join(project, 'events.jsonl'), text.slice(from, to), { flag: 'a' });
  for (const round of [0, 1]) {
    append(2 * round * piece, (2 * round + 1) * piece);
    const running = await server(project);
    await eventually(async () => expect(await acceptedAt(running.url)).toBeGreaterThan((round * total) / 1.9));
    append((2 * round + 1) * piece, (2 * round + 2) * piece);
    await acceptedAt(running.url);
    await running.stop('SIGKILL');
  }

  const undisturbed = folder({ ...files, 'events.jsonl': text });
  const [survivor, reference] = await Promise.all(
    [project, undisturbed].map(async (directory) => {
      expect(await freshet(directory, 'run', '--once')).toMatchObject({ status: 0 });
      return viewsAt((await server(directory)).url);
    }),
  );
  expect(survivor).toEqual(reference);
  const counts = 'SELECT count(*) AS n, count(DISTINCT id) AS ids, (SELECT count(*) FROM freshet.rejects) AS rejects';
  expect(await rowsOf(project, `${counts} FROM events`)).toEqual([{ n: total, ids: total, rejects: 0 }]);
});

test('after kill -9 amid concurrent writes, each acknowledged row is there once, and no request in part', async () => {
  const project = folder({ 'pipeline.sql': pipeline() });
  const rowsPerRequest = 5;
  const acknowledged = [];
  let requests = 0;

  for (const killAfter of [10, 60, 150]) {
    const { url, child, ended } = await server(project);
    const write = async () => {
      for (;;) {
        const first = rowsPerRequest * requests++;
        const ids = Array.from({ length: rowsPerRequest }, (_, offset) => first + offset);
        const answer = await post(`${url}/api/v1/streams/events`, ndjson(ids.map(event))).catch(() => undefined);
        if (!answer) return;
        expect(answer.json).toMatchObject({ accepted: rowsPerRequest });
        acknowledged.push(...ids);
        if (acknowledged.length >= killAfter * rowsPerRequest) child.kill('SIGKILL');
      }
    };
    await Promise.all(Array.from({ length: 8 }, write));
    await ended;
  }

  const { url } = await server(project);
  const stored = (await call(`${url}/api/v1/views/events?order=id`)).json.rows.map(({ id }) => id);
  const unique = new Set(stored);
  expect(acknowledged.length).toBeGreaterThanOrEqual(150 * rowsPerRequest);
  expect(unique.size).toBe(stored.length);
  expect(acknowledged.filter((id) => !unique.has(id))).toEqual([]);
  expect(new Set(stored.map((id) => Math.floor(id / rowsPerRequest))).size * rowsPerRequest).toBe(stored.length);

  const reference = await server(folder({ 'pipeline.sql': pipeline() }));
  await post(`${reference.url}/api/v1/streams/events`, ndjson(stored.map(event)));
  expect(await viewsAt(url)).toEqual(await viewsAt(reference.url));
});
