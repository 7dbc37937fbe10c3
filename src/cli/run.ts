import { systemClock } from '../clock.ts';
import { reside } from '../control/owner.ts';
import { requireTokensOn, tokensIn } from '../server/access/settings.ts';
import { pageFolder } from '../server/page-folder.ts';
import { serve } from '../server/serve.ts';
import { interruption, whenAborted } from './interruption.ts';
import { type LogOption, serviceLog } from './service-log.ts';
import type { DataOption, MemoryOption } from './target.ts';
import { print } from './terminal.ts';

interface RunOptions extends DataOption, MemoryOption, LogOption {
  host: string;
  port: number;
  basePath?: string;
  allowOrigin?: string[];
}

export async function run(directory: string, options: RunOptions): Promise<void> {
  const { data, memoryLimit, host, port, basePath } = options;
  const clock = systemClock;
  const log = serviceLog(clock.now, options);
  const access = { tokens: tokensIn(process.env, log), origins: options.allowOrigin ?? [] };
  // Before any source or sink runs.
  requireTokensOn(host, access);
  const interrupted = interruption(clock);
  const { freshet, close } = await reside({ directory, data, memoryLimit, clock, log });
  try {
    await freshet.start();
    const server = await serve(freshet, { host, port, basePath, access, page: pageFolder, clock, log });
    print(server.url);
    await whenAborted(interrupted);
    log.info('stopping');
    await server.close();
  } finally {
    await close();
  }
  log.info('stopped');
}
