import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { webServer } from '../connectors/peers.ts';

export const samples = join(process.env.FRESHET_SAMPLES, 'gbfs');
export const read = (system, name) => readFileSync(join(samples, system, name), 'utf8');
export const stationsIn = (text) => JSON.parse(text).data.stations;

/** Each with the number of its stations that are described, and that report. */
export const systems = [
  ['dubai-careem-v2.3', 278, 279],
  ['nantes-v3.0', 9, 9],
  ['nashville-bcycle-v1.1', 22, 22],
  ['oslo-v2.2', 260, 260],
  ['oslo-v2.3', 0, 255],
  ['oslo-v3.0-one-station', 1, 1],
  ['paris-velib-v1', 1485, 1485],
  ['toulouse-v2.3', 7, 7],
];

const enveloped = (...stations) => `{"data": {"stations": [${stations}]}}`;
export const snapshots = readdirSync(join(samples, 'oslo-v2.2'))
  .filter((name) => name.startsWith('station_status.'))
  .sort()
  .map((name) => read('oslo-v2.2', name));

/** The feeds that a sample does not hold as they are served. */
const madeUp = {
  'oslo-v2.2': { station_status: snapshots[0] },
  'oslo-v2.3': { station_information: enveloped() },
  'oslo-v3.0-one-station': {
    station_information: enveloped(read('oslo-v3.0-one-station', 'station_information.record.json')),
    station_status: enveloped(read('oslo-v3.0-one-station', 'station_status.record.json')),
  },
};

/** Serves a system on loopback. Every address in its discovery file is turned to this server. */
export async function serveSystem(system) {
  const names = ['station_information', 'station_status'];
  const feeds = Object.fromEntries(names.map((name) => [name, madeUp[system]?.[name] ?? read(system, `${name}.json`)]));
  const site = await webServer(
    ({ url }, response) => feeds[/(\w+)\.json$/.exec(url)[1]] ?? void response.writeHead(404).end(),
  );
  const discovery = readdirSync(join(samples, system)).includes('gbfs.json')
    ? JSON.parse(read(system, 'gbfs.json'))
    : { data: { en: { feeds: names.map((name) => ({ name, url: `${site.url}/${name}.json` })) } } };
  feeds.gbfs = JSON.stringify(discovery, (key, value) => (key === 'url' ? site.url + new URL(value).pathname : value));
  return { feeds, url: `${site.url}/gbfs.json` };
}
