import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { server } from '../cli/binary.ts';
import { folder } from '../cli/folder.ts';
import { codeOf } from '../docs/pages.ts';
import { live } from '../server/clients.ts';

const run = promisify(execFile);

test('the examples of the HTTP API and of the client give what they show', async () => {
  const { url } = await server(folder({ 'pipeline.sql': codeOf('docs/http.md', 'sql')[0] }));
  const here = (text) => text.replaceAll('localhost:3000', new URL(url).host);
  const shown = codeOf('docs/http.md', 'json');
  for (const command of codeOf('docs/http.md', 'sh'))
    expect(JSON.parse((await run('sh', ['-c', here(command)])).stdout)).toEqual(JSON.parse(shown.shift()));

  const { send, next } = await live(url);
  for (const message of shown[0].trim().split('\n')) {
    send(message);
    const { id, ping, unsubscribe } = JSON.parse(message);
    const snapshot = { event: 'snapshot', ms: expect.any(Number), sql: expect.stringContaining('SELECT') };
    if (!unsubscribe) expect(await next()).toMatchObject({ id, ...(ping ? { event: 'pong' } : snapshot) });
  }

  const program = here(codeOf('docs/client.md', 'js').join('\n'));
  const { stdout } = await run(process.execPath, ['--input-type=module', '-e', program], { cwd: import.meta.dirname });
  expect(stdout.trim().split('\n')).toEqual([
    "[ { item: 'tea', total: 222 }, { item: 'jam', total: 2 } ]",
    '{ accepted: 1000, rejected: 0 }',
    "[ { item: 'jam', total: 500502 }, { item: 'tea', total: 222 } ]",
    '500502 [ { sales: 1003 } ]',
    "[ { item: 'jam', total: 500502 }, { item: 'tea', total: 222 } ]",
  ]);
});
