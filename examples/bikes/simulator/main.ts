import { join } from 'node:path';
import type { Simulation, Stage } from '../../../src/demo/simulator.ts';
import { Client } from '../../shared/client.ts';
import { buildStations } from './city.ts';
import { historyCsv } from './history.ts';
import { serveOperator } from './server.ts';
import { Tide } from './tide.ts';

export default async function simulate({ folder, env, signal }: Stage): Promise<Simulation> {
  if (env.GBFS_URL) return { env: {}, feed: async () => {} };
  const started = Math.floor(Date.now() / 1000) * 1000;
  const stations = buildStations();
  const tide = new Tide(stations);
  const operator = await serveOperator({ stations, tide, alertsFile: join(folder, 'alerts.jsonl') }, signal);
  return {
    env: {
      GBFS_URL: `${operator}/gbfs.json`,
      STATUS_EVERY: env.STATUS_EVERY || '3s',
      ALERT_URL: env.ALERT_URL || `${operator}/alerts`,
    },
    // GBFS has no past, so that is posted.
    async feed(url, token) {
      const client = new Client(url, signal, token);
      const [last] = await client.rows<{ last_updated: string }>(
        `views/status?time=last_updated&until=${new Date(started).toISOString()}&order=-last_updated&limit=1`,
      );
      await client.post('status', historyCsv(tide, last ? Date.parse(last.last_updated) : 0, started), 'text/csv');
      await client.caughtUp();
    },
  };
}
