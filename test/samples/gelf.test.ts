import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { until } from '../connectors/host.ts';
import { freePort, sendTcp, sendUdp } from '../connectors/peers.ts';
import { openProject } from '../delivery/project.ts';

const read = (name) => readFileSync(join(process.env.FRESHET_SAMPLES, 'gelf', name));
const split = (name, end = '\n') => read(name).toString().split(end).filter(Boolean);

const pipeline = (protocol, port) => `
  CREATE STREAM logs (
    version VARCHAR, host VARCHAR NOT NULL, short_message VARCHAR NOT NULL, full_message VARCHAR,
    timestamp TIMESTAMPTZ NOT NULL, level INTEGER, uuid UUID, thread VARCHAR, stacktrace VARCHAR,
    sourcelinenumber INTEGER, container_name VARCHAR
  ) WITH (connector = 'gelf', protocol = '${protocol}', port = ${port});`;

function rowOf(text) {
  const message = JSON.parse(text);
  return {
    version: message.version ?? null,
    host: message.host,
    short_message: message.short_message,
    full_message: message.full_message ?? null,
    timestamp: new Date(Math.round(message.timestamp * 1000)).toISOString(),
    level: Number(message.level),
    uuid: message._uuid ?? null,
    thread: message._Thread ?? null,
    stacktrace: message._StackTrace ?? null,
    sourcelinenumber: message._SourceLineNumber ?? null,
    container_name: message._container_name ?? null,
  };
}

const datagrams = split('logstash-gelf-1.1-udp.b64').map((line) => Buffer.from(line, 'base64'));
const inflated = split('logstash-gelf-1.1.jsonl');
const docker = split('docker-gelf-driver.jsonl');

test.each([
  ['logstash-gelf 1.1, gzipped and chunked', 'udp', datagrams, inflated, 137],
  ['logstash-gelf 1.0', 'tcp', [read('logstash-gelf-1.0-tcp.bin')], split('logstash-gelf-1.0-tcp.bin', '\0'), 137],
  ["Docker's driver", 'udp', docker, docker, 1],
])('each message of %s is a row, over %s', async (_, protocol, sent, messages, count) => {
  const port = await freePort(protocol);
  const { freshet, relation } = await openProject(pipeline(protocol, port));
  await freshet.start();
  await (protocol === 'udp' ? sendUdp : sendTcp)(port, sent);
  await until(() =>
    expect(relation('logs')).toMatchObject({ counts: { accepted: count, rejected: 0 }, source: { lost: 0 } }),
  );
  expect((await freshet.read('logs', { order: ['_id'] })).rows).toMatchObject(messages.map(rowOf));
});
