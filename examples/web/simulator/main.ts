import { appendFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Simulator } from '../../../src/demo/simulator.ts';
import { Client } from '../../shared/client.ts';
import { ownInput } from '../../shared/own-input.ts';
import { pace } from '../../shared/pace.ts';
import { Traffic } from './traffic.ts';

const seed = 1;
const minuteMs = 60_000;
const historyMs = 14 * 1440 * minuteMs;

/** Two quiet weeks keep the start quick. Then a campaign, under way by `busyFrom`, keeps the live page moving. */
function newUsersPerSecond(at: number, busyFrom: number): number {
  const wave = (minutes: number, peak = 0): number => Math.cos((2 * Math.PI * (at / minuteMs - peak)) / minutes);
  const quiet = 0.0022 * (1 + 0.6 * wave(1440, 20 * 60));
  const campaign = Math.min(1, Math.exp((at - busyFrom) / (5 * minuteMs)));
  return quiet + campaign * 1.1 * (1 + 0.25 * wave(7) + 0.15 * wave(17));
}

/** Writes an access log: the history that it lacks, and then each hit as it happens. */
const simulator: Simulator = async (stage) => {
  const own = ownInput(stage, 'ACCESS_LOG');
  if (own) return own;

  const { folder, signal } = stage;
  const log = join(folder, 'access.log');
  let written = (await stat(log).catch(() => undefined))?.mtimeMs ?? 0;
  let traffic: Traffic | undefined;
  const catchUp = async (now: number): Promise<void> => {
    // The second case is a laptop that wakes.
    if (!traffic || now - written > 60 * minuteMs) {
      const busyFrom = now - 25 * minuteMs;
      traffic = new Traffic(seed, Math.max(written, now - historyMs), (at) => newUsersPerSecond(at, busyFrom));
    }
    written = now;
    await appendFile(log, traffic.until(now).join(''));
  };

  await catchUp(Date.now());
  return {
    env: { ACCESS_LOG: log },
    async feed(url, token) {
      pace(500, signal, catchUp);
      await new Client(url, signal, token).caughtUp();
    },
  };
};

export default simulator;
