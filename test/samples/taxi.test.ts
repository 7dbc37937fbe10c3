import { resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { open } from '../../src/index.ts';
import { folder } from '../cli/folder.ts';
import { expectLakeOf } from '../examples/lake.ts';

test('the taxi example turns the real fares into the lake of plain DuckDB', async () => {
  const env = { RIDES_CSV: resolve(process.env.FRESHET_SAMPLES, 'taxi/train-first-10k.csv'), LAKE: folder() };
  const freshet = await open('examples/taxi', { data: folder(), env });
  onTestFinished(() => freshet.close());
  await freshet.runOnce();

  const accepted = await expectLakeOf(env.RIDES_CSV, env.LAKE);
  expect((await freshet.read('quality')).rows).toMatchObject([{ accepted, rejected: 10_000 - accepted }]);
  expect((await freshet.read('totals')).rows).toMatchObject([{ rides: accepted, months: 78 }]);
  const kept = (await freshet.read('freshet.rejects')).rows.map(({ raw }) => raw.split(','));
  expect(kept.filter((cells) => cells.slice(3, 7).includes('0') || cells.slice(3, 7).includes('0.0'))).toHaveLength(
    196,
  );
  expect(kept.filter(([, fare]) => fare < 0)).toHaveLength(2);
  expect(kept.filter((cells) => Number(cells[7]) === 0)).toHaveLength(38);
});
