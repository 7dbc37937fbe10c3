import { RequestError } from './error.ts';
import { lineOf } from './lines.ts';
import type { Receipt } from './messages.ts';
import { newKey } from './push.ts';
import type { Exactly } from './types.ts';

export interface WriterOptions {
  /** A batch ends at this many rows (10,000 by default), or at about a megabyte. */
  batchRows?: number;
  /** How long the first row waits for others: 10 by default. Rows also gather while a batch is on its way. */
  lingerMs?: number;
  /** Called for each batch that is stored. Its receipt tells of rejects. */
  onReceipt?(receipt: Receipt): void;
}

interface Batch {
  lines: string[];
  length: number;
  /** Once it has been sent it has a key, and takes no more rows. */
  key?: string;
}

const batchLength = 1 << 20;
/** With more than this many batches waiting, `write` waits too. */
const maxWaiting = 2;
/** These would be the answer however often the batch was sent. */
const hopeless = [400, 413];

/**
 * Sends rows in batches, in order, each exactly once. If a batch fails for longer than the client retries, `write` or
 * `flush` throws. The rows stay, and the call after that tries again.
 */
export class Writer<Row extends object> {
  readonly #send: (body: string, key: string) => Promise<Receipt>;
  readonly #options: WriterOptions;
  readonly #batches: Batch[] = [];
  readonly #totals = { accepted: 0, rejected: 0 };
  #sending: Promise<void> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #failure: unknown;

  constructor(send: (body: string, key: string) => Promise<Receipt>, options: WriterOptions) {
    this.#send = send;
    this.#options = options;
  }

  /** The rows that are not known to be stored. */
  get pending(): number {
    return this.#batches.reduce((sum, { lines }) => sum + lines.length, 0);
  }

  /** Takes the row at once, also if it throws a `RequestError`. It resolves when there is room for more. */
  async write<Given extends Row>(row: Exactly<Given, Row>): Promise<void> {
    const { batchRows = 10_000, lingerMs = 10 } = this.#options;
    const line = lineOf(row);
    const last = this.#batches.at(-1);
    if (last && !last.key && last.lines.length < batchRows && last.length + line.length <= batchLength) {
      last.lines.push(line);
      last.length += line.length;
    } else this.#batches.push({ lines: [line], length: line.length });
    if (!this.#sending && !this.#failure) this.#timer ??= setTimeout(() => this.#sendNext(), lingerMs);
    await this.#until(() => this.#batches.length <= maxWaiting);
  }

  /** Resolves, to the writer's totals, once all rows written before are stored. */
  async flush(): Promise<{ accepted: number; rejected: number }> {
    const last = this.#batches.at(-1);
    await this.#until(() => !last || !this.#batches.includes(last));
    return { ...this.#totals };
  }

  async #until(done: () => boolean): Promise<void> {
    while (!this.#failure && !done()) await this.#sendNext();
    const failure = this.#failure;
    if (!failure) return;
    // All who waited for the same batch hear of it first.
    await Promise.resolve();
    this.#failure = undefined;
    throw failure;
  }

  #sendNext(): Promise<void> | undefined {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const [batch] = this.#batches;
    if (!batch) return undefined;
    this.#sending ??= this.#deliver(batch).then(() => {
      this.#sending = undefined;
      if (!this.#failure) void this.#sendNext();
    });
    return this.#sending;
  }

  async #deliver(batch: Batch): Promise<void> {
    batch.key ??= newKey();
    try {
      const receipt = await this.#send(batch.lines.join(''), batch.key);
      this.#batches.shift();
      this.#totals.accepted += receipt.accepted;
      this.#totals.rejected += receipt.rejected;
      this.#options.onReceipt?.(receipt);
    } catch (error) {
      this.#failure = error;
      if (this.#batches[0] !== batch || !(error instanceof RequestError) || !hopeless.includes(error.status ?? 0))
        return;
      this.#batches.shift();
      error.message += `; its ${batch.lines.length} rows were dropped`;
    }
  }
}
