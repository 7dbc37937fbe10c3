import { FreshetError, messageOf } from '../../error.ts';
import { jsonLines } from '../../formats/frame.ts';
import type { Outbox } from '../outbox.ts';
import type { Source, SourceContext } from '../source-connector.ts';
import type { GelfOptions } from './connector.ts';
import { Inbox, type Listener } from './inbox.ts';
import { gelfToLines } from './lines.ts';
import { listenOnTcp } from './tcp.ts';
import { listenOnUdp } from './udp.ts';

const sweepMs = 1000;

export async function listenForGelf(options: GelfOptions, context: SourceContext): Promise<Source> {
  if (context.once) return { read: async () => context.report({ caughtUp: true }) };
  const inbox = new Inbox();
  const { protocol, host, port } = options;
  try {
    const listener = await (protocol === 'tcp' ? listenOnTcp : listenOnUdp)(options, inbox, context.clock);
    return new GelfSource(listener, inbox, `gelf/${protocol}`, context);
  } catch (error) {
    const { code = messageOf(error) } = error as NodeJS.ErrnoException;
    const taken = code === 'EADDRINUSE';
    const reason = taken ? 'the port is in use' : code;
    throw new FreshetError(taken ? 'conflict' : 'failed', `Cannot listen on ${protocol} ${host}:${port}: ${reason}`, {
      hint: taken ? "Stop what uses it, or choose another 'port'." : "Check 'host' and 'port'.",
    });
  }
}

/** Senders never repeat a message, so there is no position, and a batch that fails is kept until it is stored. */
class GelfSource implements Source {
  readonly #listener: Listener;
  readonly #inbox: Inbox;
  readonly #origin: string;
  readonly #context: SourceContext;
  readonly #toLines: (messages: Buffer, now: number) => Buffer;
  #unstored: Buffer | undefined;

  constructor(listener: Listener, inbox: Inbox, origin: string, context: SourceContext) {
    this.#listener = listener;
    this.#inbox = inbox;
    this.#origin = origin;
    this.#context = context;
    this.#toLines = gelfToLines(context.schema.columns);
  }

  async read(outbox: Outbox): Promise<void> {
    const { clock, signal, report } = this.#context;
    for (let swept = clock.now(); !signal.aborted; ) {
      if (Math.abs(clock.now() - swept) >= sweepMs) {
        swept = clock.now();
        await this.#listener.sweep?.();
      }
      const stored = await this.#storeWaiting(outbox);
      report({ caughtUp: !stored, lost: this.#inbox.lost });
      if (!stored) await this.#inbox.wakeup.sleep(clock, sweepMs, signal);
    }
  }

  async close(outbox: Outbox): Promise<void> {
    await this.#listener.close();
    try {
      while (await this.#storeWaiting(outbox));
    } catch (error) {
      this.#inbox.lose(countLines(this.#unstored) + countLines(this.#takeLines()));
      this.#context.report({ error });
    }
    this.#context.report({ lost: this.#inbox.lost });
  }

  #takeLines(): Buffer | undefined {
    const lines = this.#toLines(this.#inbox.take(), this.#context.clock.now());
    return lines.length > 0 ? lines : undefined;
  }

  /** Resolves to whether anything was waiting. */
  async #storeWaiting(outbox: Outbox): Promise<boolean> {
    this.#unstored ??= this.#takeLines();
    if (!this.#unstored) return false;
    try {
      await outbox.store(jsonLines(this.#unstored, this.#origin), null);
      this.#context.report({ error: undefined });
    } catch (error) {
      // Trying an unreadable batch again would hold up every later message for good.
      if (!(error instanceof FreshetError) || error.fault !== 'invalid') throw error;
      this.#inbox.lose(countLines(this.#unstored));
      this.#context.report({ error });
    }
    this.#unstored = undefined;
    return true;
  }
}

function countLines(lines: Buffer | undefined): number {
  return lines?.reduce((count, byte) => count + (byte === 10 ? 1 : 0), 0) ?? 0;
}
