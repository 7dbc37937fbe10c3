// Each way out, timed as a whole `freshet run --once` from a file, start-up and exit included.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { literal, unglobbed } from '../../src/sql/quote.ts';
import { assertSameRows } from '../compare.ts';
import { parquetUnder, runOnce } from '../harness.ts';
import { type Events, expectedEvents, stream } from './events.ts';
import { withSite } from './server.ts';
import type { Trial } from './sources.ts';

function pipeline({ file }: Events, options: string): string {
  return `${stream(`connector = 'file', path = ${literal(file)}`)} CREATE SINK out FROM events WITH (${options});`;
}

function compare(what: string, rows: string, events: Events): Promise<void> {
  const columns = 'id, host, short_message, level, request::VARCHAR AS request, took';
  const actual = `SELECT ${columns}, epoch_ms(timestamp::TIMESTAMPTZ) AS timestamp FROM ${rows}`;
  return assertSameRows(what, actual, expectedEvents(events));
}

export const lake: Trial = async (events, directory) => {
  const { seconds } = await runOnce(directory, pipeline(events, "connector = 'lake', path = 'out'"));
  await compare('The lake', parquetUnder(join(directory, 'out')), events);
  return { seconds };
};

export const webhook: Trial = async (events, directory) => {
  const bodies: Buffer[] = [];
  const { seconds } = await withSite(
    async (request, response) => {
      bodies.push(await buffer(request));
      response.end();
    },
    (url) => runOnce(directory, pipeline(events, `connector = 'webhook', url = '${url}'`)),
  );
  const received = join(directory, 'received.json');
  await writeFile(received, bodies);
  const envelopes = `read_json(${literal(unglobbed(received))}, format = 'unstructured')`;
  await compare('The webhook', `(SELECT unnest(upsert, max_depth := 2) FROM ${envelopes})`, events);
  return { seconds };
};
