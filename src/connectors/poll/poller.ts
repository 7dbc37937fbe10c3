import { FreshetError } from '../../error.ts';
import { digest, digestLength } from '../digest.ts';
import type { Outbox } from '../outbox.ts';
import type { Source, SourceContext } from '../source-connector.ts';
import { Client, type Conditions } from './client.ts';
import type { PollOptions } from './connector.ts';
import type { Records } from './records.ts';

/** Asks once. It resolves to undefined if nothing has changed. */
export type Ask = (
  client: Client,
  conditions: Conditions,
) => Promise<{ records: Records; conditions: Conditions } | undefined>;

interface Position {
  /** A digest of what is asked and how it is read. After an edit of either, everything is asked for again. */
  asked: string;
  conditions: Conditions;
  /** For a stream, the digests of the last reply's records, end to end. For a mirror, one digest of them all. */
  seen: string;
}

/** Asks at a steady pace, and delivers what is new: the changed records to a stream, all of them to a mirror. */
export class Poller implements Source {
  readonly restMs: number;
  readonly #context: SourceContext;
  readonly #client: Client;
  readonly #ask: Ask;
  readonly #asked: string;
  readonly #origin: string;

  constructor(options: PollOptions, context: SourceContext, ask: Ask) {
    this.restMs = options.every;
    this.#context = context;
    this.#client = new Client(options, context);
    this.#ask = ask;
    this.#asked = digest(JSON.stringify([{ ...options, headers: undefined }, context.schema]));
    // A query or a user's name may hold a key that was typed in, and so is not known to be a secret.
    this.#origin = context
      .redact(options.url)
      .replace(/[?#].*/s, '')
      .replace(/\/\/[^/]*@/, '//');
  }

  async read(outbox: Outbox): Promise<void> {
    const { clock, signal, once, report } = this.#context;
    while (!signal.aborted) {
      const began = clock.now();
      await this.#poll(outbox).catch((error: unknown) => {
        if (!(error instanceof FreshetError)) throw error;
        throw new FreshetError(error.fault, `Cannot read '${this.#origin}': ${error.message}`, error);
      });
      report({ caughtUp: true, error: undefined });
      if (once) return;
      await clock.sleep(Math.max(0, Math.min(this.restMs, began + this.restMs - clock.now())), signal);
    }
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  async #poll(outbox: Outbox): Promise<void> {
    const asked = this.#asked;
    const stored = (outbox.stored ?? {}) as Partial<Position>;
    const answer = await this.#ask(this.#client, (stored.asked === asked && stored.conditions) || {});
    if (!answer) return;
    const { records, conditions } = answer;
    const digests = records.identities.map(digest);
    const { mirror } = this.#context;
    // An empty reply does not make a stream forget, or one hiccup would repeat every record.
    const seen = mirror ? digest(asked + digests.join('')) : digests.join('') || (stored.seen ?? '');
    const wanted = mirror ? [...digests.keys()] : unseen(digests, stored.seen ?? '');
    const changed = mirror ? seen !== stored.seen : wanted.length > 0;
    const position: Position = { asked, conditions, seen };
    if (changed) await outbox.store(records.batch(wanted, this.#origin), position);
    else if (JSON.stringify(position) !== JSON.stringify(stored)) await outbox.store(undefined, position);
  }
}

/** The indexes of the digests that `seen` lacks. Equal records count one by one. */
function unseen(digests: string[], seen: string): number[] {
  const counts = new Map<string, number>();
  for (let start = 0; start < seen.length; start += digestLength) {
    const known = seen.slice(start, start + digestLength);
    counts.set(known, (counts.get(known) ?? 0) + 1);
  }
  return digests.flatMap((record, index) => {
    const count = counts.get(record) ?? 0;
    if (count > 0) counts.set(record, count - 1);
    return count > 0 ? [] : [index];
  });
}
