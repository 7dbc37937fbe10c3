import { systemClock } from '../clock.ts';
import { reside } from '../control/owner.ts';
import { FreshetError } from '../error.ts';
import { isLoopback } from '../server/loopback.ts';
import { serve } from '../server/serve.ts';
import { pageFolder } from './built.ts';
import { interruption, whenAborted } from './interruption.ts';
import type { DataOption } from './target.ts';
import { print, terminalLog } from './terminal.ts';

interface RunOptions extends DataOption {
  host: string;
  port: number;
  basePath?: string;
}

export async function run(directory: string, options: RunOptions): Promise<void> {
  const { data, host, port, basePath } = options;
  if (!isLoopback(host)) {
    throw new FreshetError('usage', `cannot listen on "${host}": Freshet has no sign-in, so it serves loopback only`, {
      hint: 'Use 127.0.0.1, ::1 or localhost. From another machine, reach it through an SSH tunnel.',
    });
  }
  const clock = systemClock;
  const log = terminalLog(clock.now);
  const interrupted = interruption(clock);
  const { freshet, close } = await reside({ directory, data, clock, log });
  try {
    await freshet.start();
    const server = await serve(freshet, { host, port, basePath, page: pageFolder, clock, log });
    print(server.url);
    await whenAborted(interrupted);
    log.info('stopping');
    await server.close();
  } finally {
    await close();
  }
}
