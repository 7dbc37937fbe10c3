import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { systemClock } from '../clock.ts';
import { startDemo } from '../demo/demo.ts';
import { type Example, findExamples } from '../demo/examples.ts';
import type { Simulator } from '../demo/simulator.ts';
import { FreshetError } from '../error.ts';
import { tokensIn } from '../server/access/settings.ts';
import { pageFolder } from '../server/page-folder.ts';
import { examplesFolder } from './built.ts';
import { interruption, whenAborted } from './interruption.ts';
import { type LogOption, serviceLog } from './service-log.ts';
import type { DataOption } from './target.ts';
import { counted, print } from './terminal.ts';

const root = resolve(fileURLToPath(new URL('../..', import.meta.url)));
const usualPorts = [3000, 0];

export async function demo(names: string[], options: DataOption & LogOption & { port?: number }): Promise<void> {
  const { env } = process;
  // npm runs a script in the package's folder, and keeps the user's own in INIT_CWD.
  const typedIn = (process.cwd() === root && env.INIT_CWD) || process.cwd();
  const examples = await findExamples(examplesFolder, { names, env, typedIn });
  const clock = systemClock;
  const log = serviceLog(clock.now, options);
  // A terminal that is closed must not leave the temporary folder behind.
  const interrupted = whenAborted(interruption(clock, ['SIGHUP']));
  const { url, ready, close } = await startDemo(examples, {
    ...{ host: '127.0.0.1', page: pageFolder, simulatorOf, clock, log },
    access: { tokens: tokensIn(env, log), origins: [] },
    ports: options.port === undefined ? usualPorts : [options.port],
    data: options.data && resolve(typedIn, options.data),
  });
  try {
    print(url);
    const running = await Promise.race([ready, interrupted]);
    if (running === 0) throw new FreshetError('failed', 'no example could start');
    if (running) log.info(`${counted(running, 'example')} ready at ${url}. Ctrl-C stops the demo.`);
    await interrupted;
    log.info('stopping');
  } finally {
    await close();
  }
}

/** The build bundles each simulator. */
async function simulatorOf({ name }: Example): Promise<Simulator | undefined> {
  const bundle = new URL(`../simulators/${name}.js`, import.meta.url);
  return existsSync(bundle) ? (await import(bundle.href)).default : undefined;
}
