import { appendFile, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Simulation, Stage } from '../../../src/demo/simulator.ts';
import { Client } from '../../shared/client.ts';
import { pace } from '../../shared/pace.ts';
import { header, rideLines } from './rides.ts';

const historyRides = 15_000;
const ridesPerTick = 5;

export default async function simulate({ folder, env, signal }: Stage): Promise<Simulation> {
  const LAKE = env.LAKE || join(folder, 'lake');
  if (env.RIDES_CSV) return { env: { LAKE }, feed: async () => {} };
  const file = join(folder, 'rides.csv');
  let written = await ridesIn(file);
  if (written === 0) {
    written = historyRides;
    await writeFile(file, header + rideLines(0, written));
  }
  return {
    env: { LAKE, RIDES_CSV: file },
    async feed(url, token) {
      await new Client(url, signal, token).caughtUp();
      pace(3000, signal, async () => {
        await appendFile(file, rideLines(written, ridesPerTick));
        written += ridesPerTick;
      });
    },
  };
}

/** A ride's number is in its key, so a second run must go on counting. */
async function ridesIn(file: string): Promise<number> {
  const text = await readFile(file, 'latin1').catch(() => '');
  return Math.max(0, text.split('\n').length - 2);
}
