import { resolve } from 'node:path';
import type { Simulation, Stage } from '../../src/demo/simulator.ts';

/** A simulation that does nothing, if the user has put a path of their own in this setting. */
export function ownInput({ env }: Stage, setting: string): Simulation | undefined {
  const path = env[setting];
  if (!path) return undefined;
  // npm runs a script in the package's folder, and keeps the user's own in INIT_CWD.
  return { env: { [setting]: resolve(env.INIT_CWD ?? '.', path) }, feed: async () => {} };
}
