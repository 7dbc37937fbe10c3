import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Clock } from '../clock.ts';
import { problem } from './problem.ts';

/** Short enough to leave time for the last commit before Docker's 10 seconds are up. */
const graceMs = 7000;

/** Lets the requests that have begun end before the server does, and turns later ones away. */
export class Drain {
  readonly #unanswered = new Set<ServerResponse>();
  readonly #drained = new AbortController();
  #draining = false;

  /** False if it has answered the request itself. */
  admit(request: IncomingMessage, response: ServerResponse): boolean {
    if (this.#draining) {
      response.writeHead(503, { 'content-type': 'application/problem+json', 'retry-after': '1' });
      response.end(JSON.stringify(problem(503, 'the server is stopping')));
      return false;
    }
    // A subscription never ends by itself.
    if (request.method === 'GET' && request.headers.accept?.includes('text/event-stream')) return true;
    this.#unanswered.add(response);
    response.once('close', () => {
      this.#unanswered.delete(response);
      if (this.#draining && this.#unanswered.size === 0) this.#drained.abort();
    });
    return true;
  }

  /** Resolves to the number of requests that outlasted the grace. */
  async finish(clock: Clock): Promise<number> {
    this.#draining = true;
    if (this.#unanswered.size > 0) await clock.sleep(graceMs, this.#drained.signal);
    return this.#unanswered.size;
  }
}
