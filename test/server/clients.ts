import { on, once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import WebSocket from 'ws';

/** Unlike `fetch`, this sends any header, Host too. */
async function respond(url, { body, ...options } = {}) {
  const request = String(url).startsWith('https:') ? httpsRequest : httpRequest;
  const outgoing = request(url, { method: body === undefined ? 'GET' : 'POST', agent: false, ...options });
  outgoing.on('error', () => undefined).end(body);
  return (await once(outgoing, 'response'))[0];
}

export async function call(url, options) {
  const response = await respond(url, options);
  const body = await text(response);
  const json = /json/.test(response.headers['content-type']) && body ? JSON.parse(body) : undefined;
  return { status: response.statusCode, headers: response.headers, body, json };
}

export function post(url, body, type = 'application/x-ndjson', headers = {}) {
  return call(url, { body, headers: { 'content-type': type, ...headers } });
}

export function ndjson(rows) {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join('');
}

/** Server-sent events, one for each call of `next`. A comment comes as `{}`. */
export async function events(url, options = {}) {
  const response = await respond(url, { ...options, headers: { accept: 'text/event-stream', ...options.headers } });
  onTestFinished(() => void response.destroy());
  let lines;
  return {
    response,
    async next() {
      lines ??= createInterface(response)
        .on('error', () => undefined)
        [Symbol.asyncIterator]();
      const fields = {};
      for (let line = await lines.next(); line.value; line = await lines.next()) {
        const [, name, value] = /^(\w*): ?(.*)$/s.exec(line.value);
        if (name) fields[name] = name === 'data' ? JSON.parse(value) : value;
      }
      return fields;
    },
  };
}

export async function live(url, { protocols = [], ...options } = {}) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/api/v1/live`, protocols, options);
  onTestFinished(() => socket.terminate());
  const messages = on(socket, 'message');
  await once(socket, 'open');
  return {
    socket,
    send: (message) => socket.send(typeof message === 'string' ? message : JSON.stringify(message)),
    next: async () => JSON.parse((await messages.next()).value[0]),
  };
}
