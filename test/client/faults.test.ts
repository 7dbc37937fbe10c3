import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createClient } from '../../src/client/index.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const refusal = (status, headers = {}) => Response.json({ detail: `status ${status}` }, { status, headers });

/** A client whose requests get these answers, and then receipts. */
function scripted(answers, options = {}) {
  const sent = [];
  const fetch = async (url, { body, headers, signal }) => {
    sent.push({ url: String(url), body, key: headers.get('idempotency-key'), at: Date.now() });
    const accepted = body?.split('\n').length - 1;
    const answer = answers.shift() ?? Response.json({ accepted, rejected: 0, errors: [] });
    if (answer !== 'silence') return answer;
    return new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  };
  return { sent, freshet: createClient('https://example.test/a/b', { fetch, ...options }) };
}

async function outcome(promise) {
  const settled = promise.catch((error) => error);
  await vi.runAllTimersAsync();
  return settled;
}

test('a push is repeated with its key, after Retry-After, a time-out and an error page', async () => {
  const answers = [refusal(429, { 'retry-after': '7' }), 'silence', new Response('<html>', { status: 502 })];
  const { freshet, sent } = scripted(answers, { timeoutMs: 5000 });
  expect(await outcome(freshet.push('e', [{ n: NaN }]))).toMatchObject({ accepted: 1 });
  const first = { url: 'https://example.test/a/b/api/v1/streams/e', body: '{"n":"NaN"}\n', key: sent[0].key };
  expect(sent).toMatchObject(Array(4).fill(first));
  expect(sent[1].at - sent[0].at).toBeGreaterThanOrEqual(7000);
  await outcome(freshet.push('e', [{ n: NaN }]));
  expect(sent[4].key).not.toBe(first.key);
});

test('with the default settings, a push that gets no answer is repeated', async () => {
  const { freshet, sent } = scripted(['silence']);
  expect(await outcome(freshet.push('e', [{ n: 1 }]))).toMatchObject({ accepted: 1 });
  expect(sent.map(({ key }) => key)).toEqual([sent[0].key, sent[0].key]);
});

test('an invalid date is sent as text, and so is a reject and not a NULL', async () => {
  const { freshet, sent } = scripted([]);
  await outcome(freshet.push('e', [{ at: new Date('soon'), all: [new Date(0), new Date(NaN), null] }]));
  expect(JSON.parse(sent[0].body)).toEqual({
    at: 'Invalid Date',
    all: ['1970-01-01T00:00:00.000Z', 'Invalid Date', null],
  });
});

test('retries slow down and end, and a mistake or a foreign answer gets none', async () => {
  const { freshet, sent } = scripted(
    Array.from({ length: 99 }, () => refusal(503)),
    { retryForMs: 10_000 },
  );
  expect(await outcome(freshet.view('v').all())).toMatchObject({ status: 503 });
  expect(sent.length).toBeGreaterThan(5);
  expect(sent.length).toBeLessThan(10);
  for (const answer of [refusal(400), new Response('Sign in'), new Response(null, { status: 301 })]) {
    const once = scripted([answer]);
    expect(await outcome(once.freshet.push('e', [{}]))).toMatchObject({ name: 'RequestError', status: answer.status });
    expect(once.sent).toHaveLength(1);
  }
});

test('a signal ends the retries', async () => {
  const stop = new AbortController();
  const { freshet, sent } = scripted([refusal(503)], { onRetry: () => stop.abort() });
  expect(await outcome(freshet.push('e', [{}], { signal: stop.signal }))).toMatchObject({ name: 'AbortError' });
  expect(sent).toHaveLength(1);
});

test('a writer tells of a failure at its next call, and then sends the same batch again', async () => {
  const { freshet, sent } = scripted([refusal(503)], { retryForMs: 0 });
  const writer = freshet.writer('e');
  await outcome(writer.write({ n: 1 }));
  expect(await outcome(writer.write({ n: 2 }))).toMatchObject({ status: 503 });
  expect(writer.pending).toBe(2);
  expect(await outcome(writer.flush())).toEqual({ accepted: 2, rejected: 0 });
  expect(sent.map(({ body }) => body)).toEqual(['{"n":1}\n', '{"n":1}\n', '{"n":2}\n']);
  expect(sent.map(({ key }) => key === sent[0].key)).toEqual([true, true, false]);
});

test('a writer drops a batch that can never be stored, and every flush that waited for it fails', async () => {
  const { freshet } = scripted([refusal(413)]);
  const writer = freshet.writer('e', { batchRows: 1 });
  await Promise.all([writer.write({ n: 1 }), writer.write({ n: 2 })]);
  const flushes = await Promise.all([writer.flush(), writer.flush()].map((flush) => flush.catch((e) => e.message)));
  expect(flushes).toEqual(Array(2).fill(expect.stringContaining('dropped')));
  expect(await outcome(writer.flush())).toEqual({ accepted: 1, rejected: 0 });
});

test('a writer holds back a producer that outruns the server', async () => {
  const { freshet } = scripted(['silence'], { timeoutMs: 5000 });
  const writer = freshet.writer('e', { batchRows: 10 });
  const producing = (async () => {
    for (let n = 0; n < 1000; n++) await writer.write({ n });
    return writer.flush();
  })();
  await vi.advanceTimersByTimeAsync(4000);
  expect(writer.pending).toBe(21);
  expect(await outcome(producing)).toEqual({ accepted: 1000, rejected: 0 });
});

test('a socket that answers its pings stays, and a silent one is replaced', async () => {
  const sockets = [];
  class Scripted extends EventTarget {
    alive = true;
    constructor() {
      super();
      sockets.push(this);
      setTimeout(() => this.dispatchEvent(new Event('open')));
    }
    send(text) {
      const { id, ping } = JSON.parse(text);
      const rows = [{ socket: sockets.length }];
      const answer = ping ? { event: 'pong' } : { event: 'snapshot', data: { columns: [], key: [], rows } };
      if (this.alive) this.dispatchEvent(new MessageEvent('message', { data: JSON.stringify({ id, ...answer }) }));
    }
    close() {}
  }
  const live = scripted([], { WebSocket: Scripted }).freshet.view('v').subscribe();
  await vi.advanceTimersByTimeAsync(600_000);
  expect(live.rows).toEqual([{ socket: 1 }]);
  sockets[0].alive = false;
  await vi.advanceTimersByTimeAsync(61_000);
  expect(live.rows).toEqual([{ socket: 2 }]);
  live.close();
  expect(vi.getTimerCount()).toBe(0);
});
