import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A webhook's other end. `answer` gives a status, or `[status, headers, text]`; only a 200 counts as accepted. */
export async function startReceiver() {
  const receiver = {
    requests: [],
    accepted: [],
    answer: () => 200,
    /** The envelopes accepted since the last call, as one. */
    drain() {
      const envelopes = receiver.accepted.splice(0).map((body) => JSON.parse(body));
      return { upsert: envelopes.flatMap((one) => one.upsert), remove: envelopes.flatMap((one) => one.remove) };
    },
  };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    receiver.requests.push({ body, headers: request.headers, url: request.url });
    const [status, headers, reply] = [receiver.answer(body, request)].flat();
    if (status === 200) receiver.accepted.push(body);
    response.writeHead(status, headers).end(reply);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  receiver.stop = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(receiver.stop);
  receiver.url = `http://127.0.0.1:${server.address().port}/hook`;
  return receiver;
}
