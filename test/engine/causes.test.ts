import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startReceiver } from '../delivery/receiver.ts';
import { folder } from '../project/folder.ts';
import { project } from './project.ts';

async function causes({ freshet }, options = {}, relation = 'freshet.rejects') {
  const { rows } = await freshet.read(relation, { summary: { kind: 'causes' }, ...options });
  return rows.map(({ name, cause, count }) => [name, cause, count]);
}

const csv = (text) => ({ bytes: Buffer.from(text), format: 'csv', origin: 'file.csv' });

test('reasons that differ only in the value have one cause, whatever the value holds', async () => {
  const site = await project(`CREATE STREAM readings (
    id INTEGER PRIMARY KEY, n INTEGER, m INTEGER NOT NULL, tag VARCHAR, CHECK (n < 10), CHECK (tag LIKE 'a%' OR m < 0),
    code INTEGER AS (tag[2:]::INTEGER))`);
  const odd = ['x', 'a "b"\nc', '" is not a valid DATE', '": column "q" is "', 'y'.repeat(500)];
  await site.freshet.push('readings', [
    ...odd.map((n) => ({ id: 0, n, m: 1 })),
    ...odd.slice(1).map((text) => ({ id: 0, m: 1, tag: `a${text}` })),
    ...[10, 11, 12].map((n) => ({ id: 0, n, m: 1 })),
    ...[1, 1, 2, 2].map((id) => ({ id, m: 1 })),
    ...[1, 2].map((m) => ({ id: 0, m, tag: `b${m}` })),
    { id: 0, m: 'x' },
    { id: 0 },
  ]);
  await site.freshet.push('readings', csv('id,n,m\n5,1,1\n6\n7,1\n'));
  const found = await causes(site);
  expect(found.map(([, ...rest]) => rest)).toEqual([
    ['column "n": … is not a valid INTEGER', 5],
    ['column "code" cannot be computed: column "tag" is …', 4],
    [expect.stringMatching(/^CHECK \(+n < 10\)+ fails: column "n" is …$/), 3],
    [expect.stringMatching(/^CHECK .*tag.* fails: column "m" is …$/), 2],
    ['id: the primary key … came before', 2],
    ['it has … cells in place of 3', 2],
    ['column "m" is NULL or missing, but is declared NOT NULL', 1],
    ['column "m": … is not a valid INTEGER', 1],
  ]);
  for (const [stream, _cause, count] of found) {
    expect((await site.freshet.read('freshet.rejects', { where: { stream, _cause } })).rows).toHaveLength(count);
  }
  expect(await causes(site, { search: 'file.csv' })).toEqual([['readings', 'it has … cells in place of 3', 2]]);
  await expect(causes(site, {}, 'readings')).rejects.toThrow('have causes, and not "readings"');
});

test('so have those of expectations, of rejected batches and of sinks', async () => {
  const expectations = [
    { type: 'expect_column_values_to_be_between', kwargs: { column: 'a', max_value: 9 } },
    { type: 'expect_column_mean_to_be_between', kwargs: { column: 'b', max_value: 9 } },
  ];
  const suite = join(folder({ 'suite.json': JSON.stringify({ expectations }) }), 'suite.json');
  const receiver = await startReceiver();
  receiver.answer = (body) => [400, {}, `no use for ${body.length} bytes`];
  const site = await project(`
    CREATE STREAM judged (a INTEGER, b INTEGER) WITH (expectations = '${suite}');
    CREATE STREAM whole (n INTEGER NOT NULL) WITH (on_violation = 'reject_batch');
    CREATE SINK hook FROM judged WITH (connector = 'webhook', url = '${receiver.url}');`);
  await site.freshet.start();
  for (const n of [10, 200]) {
    await site.freshet.push('judged', [{ a: n, b: 1 }]);
    await site.freshet.push('judged', [{ a: 1, b: n }]);
    await site.freshet.push('judged', [{ a: 1, b: -n }]);
  }
  await site.freshet.push('whole', [{ n: 'x' }, { n: 1 }]);
  await site.freshet.push('whole', [{ n: 1 }, { n: 2 }, { n: 'y' }]);
  await site.freshet.settle();
  expect(await causes(site)).toEqual([
    ['whole', 'its batch was rejected, as column "n": … is not a valid INTEGER', 3],
    ['judged', 'expect_column_values_to_be_between {"max_value":9} fails: column "a" is …', 2],
    ['judged', 'its batch fails expect_column_mean_to_be_between {"max_value":9}: the mean of column "b" is …', 2],
    ['whole', 'column "n": … is not a valid INTEGER', 2],
  ]);
  expect(await causes(site, {}, 'freshet.sink_rejects')).toEqual([['hook', 'the webhook answered 400: …', 2]]);
});
