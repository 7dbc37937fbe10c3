// Each way in, timed from its first byte until a read of the view shows its last event. A subscriber follows the view.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { link, readFile, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { EventSource, request } from 'undici';
import type { ProjectInfo } from '../../src/api.ts';
import { assertSameRows } from '../compare.ts';
import { type Events, expectedView, jsonRows, partsOf, seededEvents, stream, view } from './events.ts';
import { freePort, getJson, withFreshet, withSite } from './server.ts';

interface Outcome {
  seconds: number;
  /** Changes that the subscriber got. */
  refreshes?: number;
}

export type Trial = (events: Events, directory: string) => Promise<Outcome>;

const requestRows = 10_000;
const requestsInFlight = 4;
const patienceMs = 20_000;

async function timed(
  events: Events,
  directory: string,
  options: string | undefined,
  feed: (api: string) => Promise<unknown>,
): Promise<Outcome> {
  const result = join(directory, 'result.json');
  const outcome = await withFreshet(directory, stream(options) + view, async (api) => {
    const subscriber = new EventSource(`${api}/views/per_host`);
    try {
      let refreshes = 0;
      subscriber.addEventListener('change', () => refreshes++);
      await once(subscriber, 'snapshot');
      const started = performance.now();
      await feed(api);
      await allStored(api, events.count);
      const { rows } = await getJson<{ rows: object[] }>(`${api}/views/per_host?limit=1000000`);
      const seconds = (performance.now() - started) / 1000;
      await writeFile(result, JSON.stringify(rows));
      return { seconds, refreshes };
    } finally {
      subscriber.close();
    }
  });
  const actual = `SELECT * REPLACE (request::VARCHAR AS request) FROM ${jsonRows(result)}`;
  await assertSameRows('The view', actual, expectedView(events));
  return outcome;
}

async function allStored(api: string, count: number): Promise<void> {
  for (let stored = 0, since = performance.now(); stored < count; await setTimeout(20)) {
    const { relations } = await getJson<ProjectInfo>(`${api}/project`);
    const { counts, source } = relations.find(({ name }) => name === 'events') ?? {};
    if (counts && counts.accepted > stored) [stored, since] = [counts.accepted, performance.now()];
    if (source?.lost || counts?.rejected || performance.now() - since > patienceMs) {
      throw new Error(`Not all ${count} events arrived: ${JSON.stringify({ ...counts, ...source })}`);
    }
  }
}

export const file: Trial = (events, directory) =>
  timed(events, directory, "connector = 'file', path = '*.jsonl'", () =>
    link(events.file, join(directory, 'events.jsonl')),
  );

export const http: Trial = async (events, directory) => {
  const bodies = (await partsOf(events, requestRows)).values();
  const post = async (api: string): Promise<void> => {
    for (const body of bodies) {
      const headers = { 'content-type': 'application/x-ndjson' };
      const response = await request(`${api}/streams/events`, { method: 'POST', headers, body });
      const answer = await response.body.text();
      if (response.statusCode !== 200) throw new Error(`Rows were refused: ${answer}`);
    }
  };
  return timed(events, directory, undefined, (api) => Promise.all(Array(requestsInFlight).fill(api).map(post)));
};

/** Each reply is a document with new records. */
function polled(options: (url: string) => string): Trial {
  return async (events, directory) => {
    const documents = (await partsOf(events, requestRows)).map(
      (part) => `{"data":{"stations":[${part.toString().trimEnd().replaceAll('\n', ',')}]}}`,
    );
    const discovery = JSON.stringify({ data: { feeds: [{ name: 'station_status', url: '/feed' }] } });
    const waiting: string[] = [];
    return withSite(
      ({ url }, response) => {
        const body = url === '/feed' ? waiting.shift() : discovery;
        response.writeHead(body ? 200 : 304, { 'content-type': 'application/json' }).end(body);
      },
      (url) => timed(events, directory, `${options(url)}, every = '5ms'`, async () => waiting.push(...documents)),
    );
  };
}

export const poll = polled((url) => `connector = 'poll', url = '${url}/feed', records = '/data/stations'`);
export const gbfs = polled((url) => `connector = 'gbfs', url = '${url}/gbfs.json', feed = 'station_status'`);

export const gelfTcp: Trial = async (events, directory) => {
  const port = await freePort('tcp');
  const bytes = await readFile((await seededEvents(events.count, '_')).file);
  for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at)) bytes[at] = 0;
  return timed(events, directory, `connector = 'gelf', protocol = 'tcp', port = ${port}`, () =>
    once(connect(port, '127.0.0.1').end(bytes).resume(), 'close'),
  );
};

/** UDP cannot make a sender wait, so this one keeps a pace. Each message is gzipped, as most senders do it. */
export function gelfUdp(perSecond: number): Trial {
  return async (events, directory) => {
    const port = await freePort('udp');
    const lines = await partsOf(await seededEvents(events.count, '_'), 1);
    const datagrams = lines.map((line) => Buffer.from(gzipSync(line.subarray(0, -1), { chunkSize: 512, memLevel: 1 })));
    return timed(events, directory, `connector = 'gelf', port = ${port}`, async () => {
      const socket = createSocket('udp4');
      socket.connect(port, '127.0.0.1');
      await once(socket, 'connect');
      for (let sent = 0, started = performance.now(); sent < datagrams.length; await setTimeout(1)) {
        const due = Math.min(datagrams.length, ((performance.now() - started) * perSecond) / 1000);
        while (sent < due) socket.send(datagrams[sent++] as Buffer);
      }
      socket.close();
    });
  };
}
