import { onTestFinished } from 'vitest';
import { silentLogger } from '../../src/log.ts';
import { tokensIn } from '../../src/server/access/settings.ts';
import { serve } from '../../src/server/serve.ts';
import { folder } from '../project/folder.ts';

export const secrets = {
  admin: 'admin-7f3a9c1e5b2d4086',
  read: 'read+2c4e/6a8b0d1f3579=',
  write: 'write-9e8d7c6b5a413210',
};

export const tokenEnv = {
  FRESHET_TOKEN: secrets.admin,
  FRESHET_READ_TOKEN: secrets.read,
  FRESHET_WRITE_TOKEN: secrets.write,
};

export const bearer = (role) => (role in secrets ? { authorization: `Bearer ${secrets[role]}` } : {});

export const salesSql = `CREATE STREAM sales (item VARCHAR NOT NULL, amount INTEGER, lat DOUBLE, lon DOUBLE);
CREATE VIEW totals AS SELECT item, sum(amount) AS total FROM sales GROUP BY item;
CREATE QUERY best() AS FROM totals ORDER BY total DESC LIMIT 1;`;

/** The real server, for the length of one test. */
export async function guarded(engine, { clock, env = tokenEnv, origins = [], ...options }) {
  const access = { tokens: tokensIn(env, silentLogger), origins };
  const page = folder({ 'index.html': '<title>page</title>' });
  const server = await serve(engine, {
    host: '127.0.0.1',
    port: 0,
    page,
    log: silentLogger,
    clock,
    access,
    ...options,
  });
  onTestFinished(() => server.close());
  return server;
}
