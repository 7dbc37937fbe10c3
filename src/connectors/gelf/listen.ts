import { FreshetError, messageOf } from '../../error.ts';
import { judgesBatches } from '../../formats/expectations/suite.ts';
import { jsonLines } from '../../formats/frame.ts';
import { countLines } from '../../formats/framing/bytes.ts';
import { afterWholeLines } from '../../formats/framing/lines.ts';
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
    const listener = await (protocol === 'tcp' ? listenOnTcp : listenOnUdp)(options, inbox, context);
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
  /** Set if a row's fate depends on its batch. */
  readonly #batchRows: number | undefined;
  #unstored: Buffer = Buffer.alloc(0);

  constructor(listener: Listener, inbox: Inbox, origin: string, context: SourceContext) {
    this.#listener = listener;
    this.#inbox = inbox;
    this.#origin = origin;
    this.#context = context;
    this.#toLines = gelfToLines(context.schema.columns);
    this.#batchRows = judgesBatches(context.schema) ? context.schema.options.batch_rows : undefined;
  }

  async read(outbox: Outbox): Promise<void> {
    const { clock, signal, report } = this.#context;
    for (let swept = clock.now(); !signal.aborted;) {
      if (Math.abs(clock.now() - swept) >= sweepMs) {
        swept = clock.now();
        await this.#listener.sweep?.();
      }
      const stored = await this.#storeBatch(outbox, false);
      report({ caughtUp: !stored, lost: this.#inbox.lost });
      if (!stored) await this.#inbox.wakeup.sleep(clock, sweepMs, signal);
    }
  }

  async close(outbox: Outbox): Promise<void> {
    await this.#listener.close();
    try {
      while (await this.#storeBatch(outbox, true));
    } catch (error) {
      this.#inbox.lose(countLines(this.#unstored) + countLines(this.#takeLines()));
      this.#context.report({ error });
    }
    this.#context.report({ lost: this.#inbox.lost });
  }

  #takeLines(): Buffer {
    return this.#toLines(this.#inbox.take(), this.#context.clock.now());
  }

  /** The inbox is emptied only when more is needed, so that it holds senders back. */
  #nextBatch(atEnd: boolean): Buffer {
    const count = this.#batchRows;
    if (afterWholeLines(this.#unstored, { atEnd: false, count }) === 0) {
      const lines = this.#takeLines();
      this.#unstored = this.#unstored.length > 0 ? Buffer.concat([this.#unstored, lines]) : lines;
    }
    return this.#unstored.subarray(0, afterWholeLines(this.#unstored, { atEnd, count }));
  }

  /** Resolves to whether a batch was waiting. Only `atEnd` may it be short of `batch_rows`. */
  async #storeBatch(outbox: Outbox, atEnd: boolean): Promise<boolean> {
    const batch = this.#nextBatch(atEnd);
    if (batch.length === 0) return false;
    try {
      await outbox.store(jsonLines(batch, this.#origin), null);
      this.#context.report({ error: undefined });
    } catch (error) {
      // Trying an unreadable batch again would hold up every later message for good.
      if (!(error instanceof FreshetError) || error.fault !== 'invalid') throw error;
      this.#inbox.lose(countLines(batch));
      this.#context.report({ error });
    }
    this.#unstored = this.#unstored.subarray(batch.length);
    return true;
  }
}
