import { systemClock } from '../clock.ts';
import { reside } from '../control/owner.ts';
import { FreshetError } from '../error.ts';
import { isLoopback } from '../server/loopback.ts';
import { serve } from '../server/serve.ts';
import { pageFolder } from './built.ts';
import { interruption, whenAborted } from './interruption.ts';
import { type LogOption, serviceLog } from './service-log.ts';
import type { DataOption, MemoryOption } from './target.ts';
import { print } from './terminal.ts';

interface RunOptions extends DataOption, MemoryOption, LogOption {
  host: string;
  port: number;
  basePath?: string;
}

export async function run(directory: string, options: RunOptions): Promise<void> {
  const { data, memoryLimit, host, port, basePath } = options;
  if (!isLoopback(host)) {
    throw new FreshetError('usage', `cannot listen on "${host}": Freshet has no sign-in, so it serves loopback only`, {
      hint: 'Use 127.0.0.1, ::1 or localhost. From another machine, reach it through an SSH tunnel.',
    });
  }
  const clock = systemClock;
  const log = serviceLog(clock.now, options);
  const interrupted = interruption(clock);
  const { freshet, close } = await reside({ directory, data, memoryLimit, clock, log });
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
  log.info('stopped');
}
