import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { systemClock } from '../../src/clock.ts';
import { runSource } from '../../src/connectors/run-source.ts';
import { sourceConnector, sourceSpec } from '../../src/connectors/sources.ts';

export const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 5 });

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'freshet-sources-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Stands in for the engine. It keeps what is delivered across runs, as a data directory does. */
export class Host {
  batches = [];
  position = undefined;
  status = {};
  logged = [];
  attempts = 0;
  inFlight = 0;
  mostInFlight = 0;
  /** Awaited before a delivery is stored. It may throw. */
  before = async (_text, _batch) => {};
  #running;

  constructor(connector, options, settings = {}) {
    Object.assign(this, { connector, options, settings });
    this.directory = settings.directory ?? temporaryFolder();
    onTestFinished(() => this.stop());
  }

  get lines() {
    return this.batches.flatMap(({ text }) => text.split('\n').filter((line) => line !== ''));
  }

  get rows() {
    return this.lines.map((line) => JSON.parse(line));
  }

  start(once = false) {
    const { kind = 'stream', columns = { n: 'INTEGER' }, format = {}, clock = systemClock, secret } = this.settings;
    const stop = new AbortController();
    const log = (message) => this.logged.push(message);
    const declared = Object.entries(columns).map(([name, type]) => ({ name, type, notNull: false }));
    let queue = Promise.resolve();
    let failed = 0;
    this.status = {};
    const spec = sourceSpec(this.connector, sourceConnector(this.connector).options.parse(this.options), kind);
    const run = runSource(spec, {
      ...{ name: 'events', kind, once, clock, directory: this.directory, position: this.position },
      schema: { columns: declared, checks: [], options: format },
      signal: stop.signal,
      log: { info: log, warn: log, error: log },
      redact: (text) => (secret ? text.replaceAll(secret, '***') : text),
      report: (status) => Object.assign(this.status, status),
      deliver: (batch, position) => {
        const failedBefore = failed;
        this.attempts += 1;
        this.inFlight += 1;
        this.mostInFlight = Math.max(this.mostInFlight, this.inFlight);
        const stored = queue.then(async () => {
          try {
            if (failed > failedBefore) throw new Error('an earlier delivery failed');
            const textOf = () => batch && Buffer.from(batch.bytes).toString();
            await this.before(textOf(), batch);
            // Read last, so that a buffer that is reused too early shows.
            if (batch) this.batches.push({ text: textOf(), origin: batch.origin, format: batch.format });
            this.position = JSON.parse(JSON.stringify(position));
            return { accepted: 0, rejected: 0, errors: [] };
          } catch (error) {
            failed += 1;
            throw error;
          } finally {
            this.inFlight -= 1;
          }
        });
        queue = stored.catch(() => {});
        return stored;
      },
    });
    this.#running = { stop, done: run.done };
    return once ? run.done : run.ready;
  }

  once() {
    return this.start(true);
  }

  async stop() {
    this.#running?.stop.abort();
    await this.#running?.done.catch(() => {});
  }

  /** Waits until exactly these values of `n` are stored. */
  has(numbers) {
    return until(() => expect(this.rows.map(({ n }) => n)).toEqual(numbers));
  }
}

export const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);
export const jsonLines = (from, to = from) =>
  range(from, to)
    .map((n) => `{"n":${n}}\n`)
    .join('');
