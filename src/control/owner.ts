import { resolve } from 'node:path';
import type { Freshet } from '../api.ts';
import type { Clock } from '../clock.ts';
import { FreshetError, messageOf } from '../error.ts';
import type { Logger } from '../log.ts';
import { type Call, type Commands, commandsOver, perform } from './commands.ts';
import { dial } from './dial.ts';
import { listen } from './listen.ts';
import type { Tenure } from './wire.ts';

/** How long to wait for an owner that is starting or stopping, or that a command does not have to outlast. */
const PATIENCE_MS = 15_000;
const RETRY_MS = 50;

export interface Target {
  /** The project folder. */
  directory: string;
  data: string | undefined;
  /** The process's environment by default. */
  env?: Record<string, string | undefined>;
  memoryLimit?: string;
  clock: Clock;
  log: Logger;
}

/** A project that this process has open, and that other commands can reach. */
export interface Ownership {
  freshet: Freshet;
  close(): Promise<void>;
}

/** Opens a project to run it. It waits for a passing command to end, but not for another resident. */
export function reside(target: Target): Promise<Ownership> {
  return patiently(
    target,
    () => own(target, 'resident'),
    async () => {
      const line = await dial(dataDirectoryOf(target));
      line?.hangUp();
      return line?.tenure !== 'resident';
    },
  );
}

/**
 * Runs `work` against whichever process owns the data directory. Whenever there is none, also between two calls,
 * this process becomes the owner. `work` makes one call at a time.
 */
export async function withOwner<T>(target: Target, work: (commands: Commands) => Promise<T>): Promise<T> {
  let ownership: Ownership | undefined;
  const attempt = async (call: Call): Promise<unknown> => {
    if (!ownership) {
      // Only an erasure has to reach the sinks.
      const connectors = call.method === 'delete';
      const reached = await patiently(
        target,
        async () => (await dial(dataDirectoryOf(target))) ?? own(target, 'passing', connectors),
      );
      if ('call' in reached) return reached.call(call);
      ownership = reached;
    }
    return perform(ownership.freshet, call);
  };
  // A busy engine has stored nothing of the call, so it can be made again.
  const send = async (call: Call): Promise<unknown> => {
    for (;;) {
      try {
        return await attempt(call);
      } catch (error) {
        if (!(error instanceof FreshetError && error.fault === 'busy')) throw error;
        await target.clock.sleep(RETRY_MS);
      }
    }
  };
  try {
    return await work(commandsOver(send));
  } finally {
    await ownership?.close();
  }
}

export function dataDirectoryOf({ directory, data }: Target): string {
  return data === undefined ? resolve(directory, '.freshet') : resolve(data);
}

async function own(target: Target, tenure: Tenure, connectors = true): Promise<Ownership> {
  const { directory, env, memoryLimit, clock, log } = target;
  const data = dataDirectoryOf(target);
  // A command that finds an owner never pays for loading the engine.
  const { open } = await import('../engine/open.ts');
  const freshet = await open(directory, { data, env, connectors, memoryLimit, clock, log });
  const stopListening = await listen(freshet, data, tenure).catch((error) => {
    log.warn(`other commands cannot reach this process, since "${data}" holds no socket: ${messageOf(error)}`);
  });
  return {
    freshet,
    async close() {
      try {
        await stopListening?.();
      } finally {
        await freshet.close();
      }
    },
  };
}

async function patiently<T>(
  { clock }: Target,
  attempt: () => Promise<T>,
  isWorthWaiting: () => Promise<boolean> = async () => true,
): Promise<T> {
  const deadline = clock.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      const locked = error instanceof FreshetError && error.fault === 'conflict';
      if (!locked || clock.now() > deadline || !(await isWorthWaiting())) throw error;
      await clock.sleep(RETRY_MS);
    }
  }
}
