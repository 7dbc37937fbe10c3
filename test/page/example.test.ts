import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const node = (args, env) => promisify(execFile)(process.execPath, args, { env: { ...process.env, ...env } });

test("the web example's own tests pass", async () => {
  const { stdout } = await node(['bin/freshet.cjs', 'test', 'examples/web']);
  expect(stdout).toContain('4 passed');
});

test('a log that does not exist is named, from the folder where the command was typed', async () => {
  const started = node(['--import', 'tsx', 'examples/web/start.ts'], { INIT_CWD: '/srv', ACCESS_LOG: 'missing.log' });
  await expect(started).rejects.toMatchObject({ code: 2, stderr: expect.stringContaining('/srv/missing.log') });
});
