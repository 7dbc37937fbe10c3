// Freshet as a server: events arrive over HTTP while a subscriber follows the view.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { EventSource, request } from 'undici';
import { literal, unglobbed } from '../../src/sql/quote.ts';
import { cli, writeProject } from '../harness.ts';
import { Replica, type Row, valuesOf } from '../replica.ts';
import type { Engine } from './engine.ts';
import { pipeline } from './freshet.ts';

/** About 10,000 lines. */
const requestBytes = 1_150_000;
const inFlight = 4;
const patienceMs = 60_000;

export const streamed: Engine = async (workload, input, directory) => {
  await writeProject(directory, pipeline(workload));
  const server = spawn(process.execPath, [cli, 'run', directory, '--port', '0'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(server, 'exit');
  let source: EventSource | undefined;
  try {
    const api = `${await printedOrigin(server.stdout)}/api/v1`;
    const replica = new Replica();
    source = new EventSource(`${api}/views/result`);
    for (const name of ['snapshot', 'change']) {
      source.addEventListener(name, (event) => replica.apply(name, (event as MessageEvent).data));
    }
    await once(source, 'snapshot', { signal: AbortSignal.timeout(patienceMs) });

    const started = performance.now();
    const bodies = wholeLines(input.file);
    await Promise.all(Array.from({ length: inFlight }, () => post(`${api}/streams/sightings`, bodies)));
    await caughtUp(replica, `${api}/views/result`, Object.keys(workload.columns));
    const seconds = (performance.now() - started) / 1000;

    const file = join(directory, 'subscriber.json');
    await writeFile(file, JSON.stringify(replica.rows));
    const peak = /VmHWM:\s*(\d+)/.exec(await readFile(`/proc/${server.pid}/status`, 'utf8'));
    return { seconds, peakBytes: Number(peak?.[1]) * 1024, result: `read_json(${literal(unglobbed(file))})` };
  } finally {
    source?.close();
    server.kill();
    await exited;
  }
};

async function printedOrigin(stdout: Readable): Promise<string> {
  for await (const line of createInterface(stdout)) {
    const origin = /http:\/\/[^\s/]+/.exec(line);
    if (origin) return origin[0];
  }
  throw new Error('The server ended without printing its URL');
}

async function* wholeLines(file: string): AsyncGenerator<Buffer> {
  let rest = Buffer.alloc(0);
  for await (const chunk of createReadStream(file, { highWaterMark: requestBytes })) {
    const bytes = Buffer.concat([rest, chunk]);
    const end = bytes.lastIndexOf('\n') + 1;
    rest = bytes.subarray(end);
    yield bytes.subarray(0, end);
  }
}

async function post(url: string, bodies: AsyncIterable<Buffer>): Promise<void> {
  for await (const body of bodies) {
    const response = await request(url, { method: 'POST', headers: { 'content-type': 'application/x-ndjson' }, body });
    const answer = await response.body.text();
    if (response.statusCode !== 200 || JSON.parse(answer).rejected) throw new Error(`Rows were refused: ${answer}`);
  }
}

/** Waits until the subscriber holds what a read gives, which covers every acknowledged row. */
async function caughtUp(replica: Replica, view: string, columns: string[]): Promise<void> {
  const contents = (rows: Row[]): string =>
    rows
      .map((row) => valuesOf(row, columns))
      .sort()
      .join();
  const read = (await (await request(view)).body.json()) as { rows: Row[] };
  const expected = contents(read.rows);
  const deadline = performance.now() + patienceMs;
  while (contents(replica.rows) !== expected) {
    if (performance.now() > deadline) throw new Error('The subscriber never reached the rows that a read gives');
    await setTimeout(5);
  }
}
