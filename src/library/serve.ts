import type { Freshet } from '../api.ts';
import { systemClock } from '../clock.ts';
import { type Logger, silentLogger } from '../log.ts';
import { tokensIn } from '../server/access/settings.ts';
import { basePathOf, originOf } from '../server/addresses.ts';
import { pageFolder } from '../server/page-folder.ts';

export interface ServeOptions {
  /** 3000 by default. 0 picks a free one. */
  port?: number;
  /** `127.0.0.1` by default. Any but loopback needs a token. */
  host?: string;
  /** The path to serve the project under, such as `/shop/`. */
  basePath?: string;
  /** The other origins whose pages may call the API. */
  allowOrigins?: string[];
  /** Holds `FRESHET_TOKEN`, `FRESHET_READ_TOKEN` and `FRESHET_WRITE_TOKEN`. The process's environment by default. */
  env?: Record<string, string | undefined>;
  log?: Logger;
}

export interface Server {
  url: string;
  /** Answers the requests in progress, then drops every connection. The project stays open. */
  close(): Promise<void>;
}

/** Serves an open project's page and HTTP API, as `freshet run` does. */
export async function serve(freshet: Freshet, options: ServeOptions = {}): Promise<Server> {
  const { port = 3000, host = '127.0.0.1', allowOrigins = [], env = process.env, log = silentLogger } = options;
  const basePath = basePathOf(options.basePath ?? '/');
  const access = { tokens: tokensIn(env, log), origins: allowOrigins.map(originOf) };
  // A program that serves nothing never loads the server.
  const server = await import('../server/serve.ts');
  return server.serve(freshet, { port, host, basePath, access, page: pageFolder, clock: systemClock, log });
}
