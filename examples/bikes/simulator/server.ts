import { once } from 'node:events';
import { appendFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Station } from './city.ts';
import type { Status, Tide } from './tide.ts';

export interface Operator {
  stations: Station[];
  tide: Tide;
  /** Gets a line for each request to `/alerts`. */
  alertsFile: string;
}

/** Serves GBFS 2.3 on a free port of loopback until the signal aborts. It resolves to the URL, without a slash. */
export async function serveOperator({ stations, tide, alertsFile }: Operator, signal: AbortSignal): Promise<string> {
  const reports = new Map<string, Status & { last_reported: number }>();

  /** As in a real system, a station reports when a bike comes or goes. */
  function report(status: Status, seconds: number): object {
    const last = reports.get(status.station_id);
    const same = last?.num_bikes_available === status.num_bikes_available;
    const next = {
      ...status,
      is_installed: true,
      is_returning: true,
      last_reported: same ? last.last_reported : seconds,
    };
    reports.set(status.station_id, next);
    return next;
  }

  function feedAt(path: string | undefined, seconds: number): object | undefined {
    switch (path) {
      case '/gbfs.json': {
        const names = ['system_information', 'station_information', 'station_status'];
        return { fr: { feeds: names.map((name) => ({ name, url: `${url}/${name}.json` })) } };
      }
      case '/system_information.json':
        return { system_id: 'simulated', language: 'fr', name: 'Toulouse, simulated', timezone: 'Europe/Paris' };
      case '/station_information.json':
        return { stations: stations.map(({ pull, level, ...station }) => station) };
      case '/station_status.json':
        return { stations: tide.statusAt(seconds * 1000).map((status) => report(status, seconds)) };
    }
  }

  const server = createServer((request, response) => {
    if (request.method === 'POST' && request.url === '/alerts') {
      void text(request)
        .then((body) => appendFile(alertsFile, `${body}\n`))
        .then(
          () => response.writeHead(204).end(),
          () => response.writeHead(500).end(),
        );
      return;
    }
    const seconds = Math.floor(Date.now() / 1000);
    const data = feedAt(request.url, seconds);
    if (!data) response.writeHead(404).end();
    else {
      response.writeHead(200, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ last_updated: seconds, ttl: 1, version: '2.3', data }));
    }
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', signal }), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return url;
}
