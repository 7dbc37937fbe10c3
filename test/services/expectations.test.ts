import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { useDecoding } from '../formats/harness.ts';
import { cases, csv, rejectedBy, suiteOf } from '../formats/suite-cases.ts';
import { installMs, pythonWith } from './python.ts';

const { read } = useDecoding();
let verdicts: number[][];

beforeAll(async () => {
  const python = await pythonWith('great-expectations', ['great-expectations==1.25.0']);
  const job = JSON.stringify({ csv, suite: suiteOf(...cases.map(([name, kwargs]) => [name, kwargs])) });
  const { stdout } = await promisify(execFile)(python, [join(import.meta.dirname, 'expectations-verdicts.py'), job], {
    env: { ...process.env, GX_ANALYTICS_ENABLED: 'false' },
  });
  verdicts = JSON.parse(stdout);
}, installMs);

test.each(cases.map(([name, kwargs], i) => [name, kwargs, i]))(
  '%s %j rejects what Great Expectations faults',
  async (name, kwargs, i) => {
    expect(await rejectedBy(read, name, kwargs)).toEqual(verdicts[i]);
  },
);
