// A system with stations gets the bike-share example, pointed at its feeds. Any other feed is read as records.
import { join } from 'node:path';
import { isMap, isSeq, parseDocument } from 'yaml';
import { listedFeeds } from '../connectors/gbfs/discovery.ts';
import { documentOf } from '../connectors/gbfs/feed.ts';
import { asVersion2, recordsOfFeed } from '../connectors/gbfs/versions.ts';
import type { Reply } from '../connectors/poll/client.ts';
import { isObject, type JsonObject } from '../connectors/poll/json.ts';
import { FreshetError } from '../error.ts';
import { literal } from '../sql/quote.ts';
import { addressOf } from './address.ts';
import { copyOfExample } from './example.ts';
import type { NewProject } from './project.ts';

export type Get = (url: URL) => Promise<Reply>;

/** One feed of a system that has no stations. */
export interface Feed {
  name?: string;
  records: JsonObject[];
}

const stationFeeds = ['station_information', 'station_status'];

/** The `data` of a reply that is GBFS. */
export function gbfsData(reply: Reply): JsonObject | undefined {
  try {
    // Parsing a large reply that is something else would take long.
    if (reply.body.length > 1 << 16 && !reply.body.includes('"ttl"')) return undefined;
    const document = documentOf(reply);
    if (listedFeeds(document.data, undefined)) return document.data;
    return 'ttl' in document && recordsOfFeed(document.data) ? document.data : undefined;
  } catch {
    return undefined;
  }
}

export async function fromGbfs(url: URL, data: JsonObject, get: Get, examples: string): Promise<NewProject | Feed> {
  const listed = listedFeeds(data, undefined);
  const feeds = listed ?? siblingsOf(url);
  const read = async (name: string): Promise<JsonObject[]> => {
    const address = feeds.get(name);
    return address ? recordsIn(documentOf(await get(new URL(address, url))).data) : [];
  };
  // A feed that is only guessed at, or is not needed, may well be missing.
  const tryTo = (name: string): Promise<JsonObject[]> => read(name).catch(() => []);
  const [stations = [], statuses = []] = await Promise.all(stationFeeds.map(listed ? read : tryTo));
  if (stations.length > 0 && statuses.length > 0) {
    const [system] = await tryTo('system_information');
    const addresses = stationFeeds.map((name) => (listed ? url : new URL(feeds.get(name) as string)));
    const known = new Set(stations.map(({ station_id }) => String(station_id)));
    const renting = statuses.find(
      (one) => /^(1|true)$/.test(String(one.is_renting)) && known.has(String(one.station_id)),
    );
    return stationProject(examples, addresses, zoneOf(system?.timezone), renting?.station_id);
  }
  if (!listed) return { records: recordsIn(data) };
  for (const name of ['free_bike_status', ...stationFeeds]) {
    const records = await read(name);
    if (records.length > 0) return { name, records };
  }
  throw new FreshetError('invalid', 'The GBFS system lists no stations and no vehicles');
}

/** A station feed's neighbours have its address, but for the name. */
function siblingsOf(url: URL): Map<string, string> {
  const own = stationFeeds.find((name) => url.pathname.includes(name));
  if (!own || addressOf(url).secret) return new Map();
  return new Map([...stationFeeds, 'system_information'].map((name) => [name, url.href.replace(own, name)]));
}

function recordsIn(data: JsonObject): JsonObject[] {
  return recordsOfFeed(data)
    .map((record) => asVersion2(record, { language: undefined, columns: [] }))
    .filter(isObject);
}

function zoneOf(name: unknown): string | undefined {
  if (typeof name !== 'string' || !/^[A-Z]\w+\/[\w/+-]+$/.test(name)) return undefined;
  try {
    return new Intl.DateTimeFormat('en', { timeZone: name }) && name;
  } catch {
    return undefined;
  }
}

async function stationProject(
  examples: string,
  feeds: URL[],
  zone: string | undefined,
  station: unknown,
): Promise<NewProject> {
  const example = await copyOfExample(join(examples, 'bikes'));
  const addresses = feeds.map(addressOf);
  const files = new Map<string, string>();
  for (const [path, text] of example.files) {
    if (path.startsWith('dashboards/')) files.set(path, elsewhere(text, String(station ?? '')));
    if (path.startsWith('tests/')) files.set(path, text);
  }
  const pipeline = (example.files.get('pipeline.sql') as string)
    .replace(/(?<=SET TimeZone = )'.*'/, literal(zone ?? 'UTC'))
    .replace(/'\$\{GBFS_URL:-off\}'(?=, feed = '(\w+)')/g, (_, feed) =>
      literal(addresses[stationFeeds.indexOf(feed)]?.text ?? ''),
    );
  const notes = [
    'It is a GBFS system with stations. Their history grows for as long as the project runs.',
    ...(zone ? [] : ['The system names no time zone, so hours are in UTC. Set yours in pipeline.sql.']),
    ...(addresses[0]?.notes ?? []),
  ];
  return { files: new Map([['pipeline.sql', pipeline], ...files]), notes };
}

/** A dashboard without the outlines of the example's city, and with one of this system's stations chosen. */
function elsewhere(dashboard: string, station: string): string {
  const document = parseDocument(dashboard);
  const panels = document.get('panels');
  for (const panel of isSeq(panels) ? panels.items : []) if (isMap(panel)) panel.delete('outlines');
  if (document.hasIn(['controls', 'station'])) document.setIn(['controls', 'station', 'default'], station);
  return document.toString({ lineWidth: 0 });
}
