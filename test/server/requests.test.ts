import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { silentLogger } from '../../src/log.ts';
import { openSite } from '../../src/server/site.ts';
import { eventually, server } from '../cli/binary.ts';
import { folder } from '../cli/folder.ts';
import { call, post } from './clients.ts';
import { serveScripted } from './stand-in.ts';

const sql = `
CREATE STREAM notes (note VARCHAR NOT NULL);
CREATE STREAM legacy (note VARCHAR) WITH (encoding = 'windows-1252');
`;

test('a repeated Idempotency-Key gets the first answer, at once and after kill -9', async () => {
  const directory = folder({ 'pipeline.sql': sql });
  let running = await server(directory);
  const body = '{"note":"a"}\n{}';
  const send = (bytes, headers) =>
    post(`${running.url}/api/v1/streams/notes`, bytes, undefined, { 'idempotency-key': 'k', ...headers });
  const [first, ...repeats] = await Promise.all([send(body), send(body), send(body)]);
  expect(first.json).toMatchObject({ accepted: 1, rejected: 1, errors: [{ origin: expect.stringMatching(/2/) }] });
  await running.stop('SIGKILL');
  running = await server(directory);
  repeats.push(await send(body), await send(gzipSync(body), { 'content-encoding': 'gzip' }));
  expect(repeats.map((repeat) => repeat.body)).toEqual(Array(4).fill(first.body));
  expect((await send('{"note":"b"}')).json).toMatchObject({ status: 422, detail: expect.stringContaining('"k"') });
  for (const key of ['', 'k'.repeat(256)]) expect((await send(body, { 'idempotency-key': key })).status).toBe(400);
  expect((await call(`${running.url}/api/v1/views/notes`)).json.rows).toEqual([{ note: 'a' }]);
});

test('a declared charset is honoured, also in a recovery, or refused', async () => {
  const directory = folder({ 'pipeline.sql': sql });
  let running = await server(directory);
  const send = async (name, bytes, type) => (await post(`${running.url}/api/v1/streams/${name}`, bytes, type)).json;
  const western = Buffer.from('note\n\xe9\x80\n', 'latin1');
  const wide = Buffer.from('\ufeff{"note":"é€"}', 'utf16le');
  await send('notes', western, 'text/csv; charset=windows-1252');
  await send('notes', wide, 'application/json;charset="UTF-16"');
  await send('notes', Buffer.from(wide).swap16(), 'application/json; charset=UTF-16');
  await send('legacy', western, 'text/csv');
  await send('legacy', 'note\né€\n', 'text/csv; charset=utf-8');
  expect(await send('notes', western, 'text/csv; charset=ebcdic')).toMatchObject({
    status: 415,
    detail: 'cannot read the charset "ebcdic"',
  });
  expect(await send('notes', wide.subarray(0, -1), 'application/json; charset=utf-16le')).toMatchObject({
    status: 400,
  });
  await running.stop('SIGKILL');
  running = await server(directory);
  const rows = async (name) => (await call(`${running.url}/api/v1/views/${name}`)).json.rows;
  expect([...(await rows('notes')), ...(await rows('legacy'))]).toEqual(Array(5).fill({ note: 'é€' }));
});

test('the OpenAPI document describes the project under its sub-path, and follows an edit', async () => {
  const directory = folder({ 'pipeline.sql': sql });
  const { url } = await server(directory, '--base-path', '/shop/');
  const document = async () => (await call(`${url}api/v1/openapi.json`)).json;
  const { servers, paths, components } = await document();
  expect(servers).toEqual([{ url: '/shop' }]);
  expect(Object.keys(paths).filter((path) => path.includes('/streams/'))).toEqual([
    '/api/v1/streams/notes',
    '/api/v1/streams/legacy',
  ]);
  expect(components.schemas.NotesInput).toMatchObject({ properties: { note: { type: 'string' } }, required: ['note'] });
  writeFileSync(join(directory, 'more.sql'), 'CREATE QUERY few("limit" INTEGER) AS FROM notes LIMIT $limit;');
  const { get } = await eventually(async () => (await document()).paths['/api/v1/queries/few'] ?? expect.fail());
  expect(get.parameters.slice(0, 2)).toMatchObject([
    { name: 'limit', required: true, schema: { type: 'integer' } },
    { name: '_limit' },
  ]);
});

test('a wrong method, a request that is too long and one that is not HTTP get problem documents', async () => {
  const { url } = await serveScripted();
  for (const [method, path, allow] of [
    ['GET', 'streams/notes', 'POST'],
    ['DELETE', 'views/notes', 'GET, HEAD'],
  ]) {
    const { json, headers } = await call(`${url}/api/v1/${path}`, { method });
    expect([json.status, headers.allow]).toEqual([405, allow]);
  }
  expect((await call(`${url}/api/v1/views/notes?search=${'a'.repeat(20_000)}`)).json.status).toBe(431);
  const socket = connect(Number(new URL(url).port), '127.0.0.1');
  await once(socket, 'connect');
  socket.write('nonsense\r\n\r\n');
  expect(await text(socket)).toMatch(/^HTTP\/1.1 400 .*application\/problem\+json.*"status":400/s);
});

/** What Node reports of the next request that a server gets. */
function nextRequest() {
  const { promise, resolve } = Promise.withResolvers();
  subscribe('http.server.request.start', resolve);
  return promise.finally(() => unsubscribe('http.server.request.start', resolve));
}

test('a request has a limited time to arrive', async () => {
  const { url } = await serveScripted();
  const [{ server }] = await Promise.all([nextRequest(), call(`${url}/healthz`)]);
  expect([server.headersTimeout, server.requestTimeout]).toEqual([60_000, 3_600_000]);
});

test('a reader that leaves while its project opens keeps no subscription', async () => {
  const ended = vi.fn();
  const { engine, clock } = await serveScripted({ subscribe: async () => ended });
  const site = await openSite({ host: '127.0.0.1', ports: [0], page: folder(), clock, log: silentLogger });
  onTestFinished(() => site.close());
  const opening = Promise.withResolvers();
  const added = site.add('/', opening.promise);
  const arrived = nextRequest();
  const socket = connect(Number(new URL(site.origin).port), '127.0.0.1');
  socket.write('GET /api/v1/views/notes HTTP/1.1\r\nhost: localhost\r\naccept: text/event-stream\r\n\r\n');
  const { response } = await arrived;
  socket.destroy();
  await once(response, 'close');
  opening.resolve({ freshet: engine });
  await added;
  await eventually(() => expect(ended).toHaveBeenCalled());
});
