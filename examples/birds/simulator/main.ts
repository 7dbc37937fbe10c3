import type { Simulator } from '../../../src/demo/simulator.ts';
import { Client } from '../../shared/client.ts';
import { ownInput } from '../../shared/own-input.ts';
import { pace } from '../../shared/pace.ts';
import { Random } from '../../shared/random.ts';
import { sightingsIn } from './park.ts';

const seed = 1;
const hour = 3600;
/** Enough to fill the newest window of `trending`. */
const recentSeconds = 70;

/** The seconds to send. A week at the full rate is 240 million sightings, so the past gets a few seconds every 6 hours. */
function* secondsBetween(from: number, to: number): Generator<number> {
  const recent = to - recentSeconds;
  for (let count = Math.ceil((to - 7 * 24 * hour) / (6 * hour)) * 6 * hour; count < recent; count += 6 * hour) {
    const end = Math.min(count + 4 + new Random(seed, count).below(6), recent);
    for (let second = Math.max(count, from); second < end; second++) yield second;
  }
  for (let second = Math.max(recent, from); second < to; second++) yield second;
}

/** Posts sightings as JSON: the history that the project lacks, and then a batch each second. */
const simulator: Simulator = async (stage) => {
  const own = ownInput(stage, 'SIGHTINGS');
  if (own) return own;

  const { signal } = stage;
  return {
    env: {},
    async feed(url, token) {
      const client = new Client(url, signal, token);
      const [newest] = await client.rows<{ timestamp: string }>('views/sightings?order=-timestamp&limit=1');
      let next = newest ? Math.floor(Date.parse(newest.timestamp) / 1000) + 1 : 0;
      const catchUp = async (now: number): Promise<void> => {
        const second = Math.floor(now / 1000);
        const sightings = [...secondsBetween(next, second)].flatMap((each) => sightingsIn(seed, each));
        next = Math.max(next, second);
        await client.post('sightings', sightings);
      };
      await catchUp(Date.now());
      pace(1000, signal, catchUp);
    },
  };
};

export default simulator;
