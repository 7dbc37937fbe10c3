import { expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { textOf } from '../../src/project/diagnostic.ts';
import { folder } from './folder.ts';

test("the reader's and the planner's mistakes come together, each with a place and a hint", async () => {
  const { diagnostics } = await check(
    folder(`
      CREATE STREAM s (a INT, ts TIMESTAMPTZ);
      CREATE TABLE keyless (a INT);
      CREATE VIEW over_keyless AS FROM keyless;
      CREATE VIEW misspelt AS SELEC a FROM s;
      CREATE VIEW circle AS FROM circle;
      CREATE VIEW empty AS FROM TUMBLE(s, ts, INTERVAL 0 SECOND);
      CREATE VIEW writes AS DELETE FROM s;`),
  );
  expect(diagnostics.map(({ span, hint }) => [textOf(span), hint])).toEqual([
    ['keyless', expect.stringContaining('CREATE STREAM')],
    ['SELEC', expect.stringContaining('misspelt keyword')],
    ['circle', expect.stringContaining('read a stream')],
    ['TUMBLE', expect.stringContaining('INTERVAL 1 MINUTE')],
    ['DELETE', expect.stringContaining('one SELECT')],
  ]);
});
