// What the sources' deliveries become in the real engine.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openProject } from '../delivery/project.ts';
import { until } from './host.ts';
import { freePort, sendUdp, webServer } from './peers.ts';

async function polling(relation, path = '') {
  const site = await webServer();
  const { freshet } = await openProject(`CREATE ${relation} WITH (connector = 'poll', url = '${site.url}${path}');`);
  return {
    freshet,
    rows: async () => (await freshet.query('FROM r ORDER BY ALL')).rows,
    poll(body) {
      site.answer = (_, response) => response.setHeader('content-type', 'text/plain') && body;
      return freshet.runOnce();
    },
  };
}

const table = 'TABLE r (id INTEGER PRIMARY KEY, message VARCHAR, n INTEGER)';
const row = (id, n) => ({ id, message: null, n });

test('a mirror follows its source, and a rejected record keeps its old row', async () => {
  const { poll, rows } = await polling(table);
  await poll([row(1, 1), row(2, 2), row(3, 3)]);
  expect(await poll([row(1, 10), row(2, 'many'), row(4, 4)])).toMatchObject({ rejected: 1 });
  expect(await rows()).toEqual([row(1, 10), row(2, 2), row(4, 4)]);
  await poll([]);
  expect(await rows()).toEqual([]);
});

test('no error in the guise of a reply empties a mirror', async () => {
  const { poll, rows } = await polling(table);
  await poll([row(1, 1)]);
  for (const body of [{ error: 'quota' }, { message: 'Rate limit' }, [{ message: 'Down' }], ['Down'], {}, 'null']) {
    await expect(poll(body), JSON.stringify(body)).rejects.toThrow("The source of 'r' failed");
    expect(await rows()).toEqual([row(1, 1)]);
  }
});

test('nor does plain text where CSV is due', async () => {
  const { poll, rows } = await polling(table, '/a.csv');
  await poll('id,n\n1,1\n');
  for (const body of ['Service unavailable', 'message\nService unavailable\n']) {
    await expect(poll(body), body).rejects.toThrow("The source of 'r' failed");
    expect(await rows()).toEqual([row(1, 1)]);
  }
});

test("a changed CSV record is read with its reply's header, order of dates and decimal mark", async () => {
  const { poll, rows } = await polling('STREAM r (day DATE, price DOUBLE, note VARCHAR)', '/a.csv');
  const first = 'Report\nNote;Day;Price\n"a\nb";25/03/2024;1,5\n';
  await poll(first);
  await poll(`${first}"5"" é\n";03/04/2024;1,250`);
  expect(await rows()).toEqual([
    { day: '2024-03-25', price: 1.5, note: 'a\nb' },
    { day: '2024-04-03', price: 1.25, note: '5" é\n' },
  ]);
});

test('rotated CSV files are read once, each by its own header, and a reject names its line', async () => {
  const project = await openProject("CREATE STREAM r (n INTEGER) WITH (connector = 'file', path = 'r.csv');");
  const at = (name) => join(project.folder, name);
  fs.writeFileSync(at('r.csv'), 'other;n\na;1\n');
  await project.freshet.runOnce();
  await project.freshet.close();
  fs.appendFileSync(at('r.csv'), 'b;x\nc;2\n');
  fs.writeFileSync(at('r.csv.1.gz'), gzipSync(fs.readFileSync(at('r.csv'))));
  fs.writeFileSync(at('r.csv'), 'n,other\n3,d\n4');
  await project.restart();
  await until(() => expect(project.relation('r').counts).toEqual({ accepted: 3, rejected: 1 }));
  fs.appendFileSync(at('r.csv'), '0,e\n');
  await until(() => expect(project.relation('r').counts).toEqual({ accepted: 4, rejected: 1 }));
  expect((await project.freshet.query('SELECT list(n ORDER BY n) AS n FROM r')).rows).toEqual([{ n: [1, 2, 3, 40] }]);
  expect((await project.freshet.read('freshet.rejects')).rows).toMatchObject([{ origin: 'r.csv.1.gz:3' }]);
});

test('a GELF message is a row or a reject whatever it holds, also when it comes alone', async () => {
  const port = await freePort('udp');
  const { freshet, relation } = await openProject(
    `CREATE STREAM r (uuid VARCHAR) WITH (connector = 'gelf', port = ${port});`,
  );
  await freshet.start();
  const messages = ['not JSON', '<html>', '[{"_uuid":"a"}]', Buffer.of(0xff, 0xfe), '{"_uuid":"u"}'];
  for (const [index, message] of messages.entries()) {
    await sendUdp(port, [message]);
    await until(() => {
      const { counts, source } = relation('r');
      expect(counts.accepted + counts.rejected + source.lost).toBe(index + 1);
    });
  }
  expect(relation('r')).toMatchObject({ counts: { accepted: 1, rejected: 4 }, source: { lost: 0 } });
});
