import { FreshetError, messageOf } from '../../error.ts';
import type { Receipt } from '../../formats/batch.ts';
import type { Decoded } from '../../formats/decoder.ts';
import type { StepMeter } from '../metrics/step-meter.ts';
import type { Views } from '../views/views.ts';
import { admit } from './admit.ts';
import type { Decoders } from './decoders.ts';
import type { Input } from './input.ts';
import type { Journal } from './journal.ts';
import { Repeats } from './repeats.ts';
import { type Arrival, arrivalOf, type Share, storeInFiles, storeInLog } from './step.ts';

interface Waiting extends Arrival {
  /** Its decoding, if that began while the step before was being stored. */
  ahead?: Promise<Decoded>;
  resolve(receipt: Receipt): void;
  reject(error: unknown): void;
}

type Task = () => Promise<void>;

/** A batch of this size is worth a file of its own, and skips the log. */
const bulkBytes = 8 << 20;
/** Past this, writers are told to wait. */
const maxWaitingBytes = 512 << 20;

const sizeOf = ({ batch }: Arrival): number => batch?.bytes.length ?? 0;
const nothing: Receipt = { accepted: 0, rejected: 0, errors: [] };

/** Takes input in steps. A step starts as soon as the last has ended, and takes all that waits, up to a cap. */
export class Ingest {
  readonly #journal: Journal;
  readonly #decoders: Decoders;
  readonly #views: Views;
  readonly #meter: StepMeter;
  readonly #repeats: Repeats;
  readonly #stepped: (arrivals: Arrival[]) => void;
  readonly #queue: (Waiting | Task)[] = [];
  #waitingBytes = 0;
  #working: 'step' | 'task' | undefined;

  constructor(
    journal: Journal,
    decoders: Decoders,
    views: Views,
    meter: StepMeter,
    stepped: (arrivals: Arrival[]) => void,
  ) {
    this.#journal = journal;
    this.#decoders = decoders;
    this.#views = views;
    this.#meter = meter;
    this.#stepped = stepped;
    this.#repeats = new Repeats(journal.keys);
  }

  /** Whether input comes faster than it is stored. */
  get backlog(): boolean {
    return this.#waitingBytes >= bulkBytes;
  }

  /** Resolves once the rows are durable and visible. A repeat of an `idempotencyKey` adds nothing. */
  submit(arrival: Arrival, idempotencyKey?: string): Promise<Receipt> {
    if (idempotencyKey !== undefined)
      return this.#repeats.once(idempotencyKey, arrival, (key) => this.submit({ ...arrival, key }));
    if (!arrival.source && this.#waitingBytes > maxWaitingBytes) {
      return Promise.reject(
        new FreshetError('busy', 'rows arrive faster than they can be stored', { hint: 'Send them again shortly.' }),
      );
    }
    this.#waitingBytes += sizeOf(arrival);
    return new Promise<Receipt>((resolve, reject) => this.#enqueue({ ...arrival, resolve, reject })).finally(() => {
      this.#waitingBytes -= sizeOf(arrival);
    });
  }

  /** Runs a task between two steps. */
  between<T>(task: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => this.#enqueue(() => task().then(resolve, reject)));
  }

  /** Stores again what the log holds. Each run of one input is a step, so that rejects keep their order. */
  async replay(arrivals: Arrival[]): Promise<void> {
    const pending = [...arrivals];
    while (pending.length > 0) {
      let size = 0;
      const end = pending.findIndex((next, index) => {
        size += sizeOf(next);
        return index > 0 && (next.input !== pending[0]?.input || size > bulkBytes);
      });
      const run = pending.splice(0, end < 0 ? pending.length : end);
      await this.withShares(run, (shares) => storeInLog(this.#journal, shares, true));
    }
  }

  async recover(): Promise<Arrival[]> {
    return (await this.#journal.recover()).map(arrivalOf);
  }

  /** Decodes and admits arrivals, has `store` store them, and gives what became of each. Not during another step. */
  async withShares<A extends Arrival & Pick<Waiting, 'ahead'>>(
    arrivals: A[],
    store: (shares: Share[]) => Promise<void>,
  ): Promise<Map<A, Receipt | FreshetError>> {
    const outcomes = new Map<A, Receipt | FreshetError>();
    const shares: Share[] = [];
    const held: Decoded[] = [];
    try {
      for (const id of new Set(arrivals.map(({ input }) => input))) {
        const own = arrivals.filter((arrival) => arrival.input === id);
        const input = this.#journal.inputs.get(id);
        const items = own.flatMap((arrival) =>
          arrival.batch ? [{ arrival, batch: arrival.batch, arrived: arrival.arrived }] : [],
        );
        for (const arrival of own)
          outcomes.set(arrival, input ? nothing : new FreshetError('not_found', `"${id}" has been removed`));
        if (!input) continue;
        const share: Share = { input, arrivals: own };
        shares.push(share);
        if (items.length === 0) continue;
        const decoded = await (own[0]?.ahead ?? this.#decoders.decode(input, items));
        held.push(decoded);
        this.#lookAhead();
        share.admitted = await admit(
          input,
          items.map(({ batch }) => batch),
          decoded,
          this.#views,
          this.#journal.connection,
        );
        for (const [index, { arrival }] of items.entries())
          outcomes.set(arrival, share.admitted.outcomes[index] as Receipt);
        share.arrivals = own.filter((arrival) => !(outcomes.get(arrival) instanceof FreshetError));
      }
      await store(shares.filter((share) => share.arrivals.length > 0));
      return outcomes;
    } finally {
      for (const decoded of held) await decoded.release();
    }
  }

  #enqueue(item: Waiting | Task): void {
    this.#queue.push(item);
    if (this.#working) this.#lookAhead();
    else void this.#work();
  }

  async #work(): Promise<void> {
    for (let next = this.#queue[0]; next; next = this.#queue[0]) {
      this.#working = typeof next === 'function' ? 'task' : 'step';
      if (typeof next === 'function') await (this.#queue.shift() as Task)();
      else await this.#step(this.#take());
    }
    this.#working = undefined;
  }

  /** One bulk batch, or small ones, of which at most one comes from each source: its next may depend on it. */
  #take(): Waiting[] {
    const taken: Waiting[] = [];
    let size = 0;
    for (const next of this.#queue) {
      if (typeof next === 'function') break;
      const again = next.source && taken.some(({ source, input }) => source && input === next.input);
      const first = taken[0];
      if (first && (again || size >= bulkBytes || this.#isBulk(next) || this.#isBulk(first))) break;
      taken.push(next);
      size += sizeOf(next);
    }
    this.#queue.splice(0, taken.length);
    return taken;
  }

  /** A mirror's rows depend on the table, so they could not be found again from the log. */
  #isBulk(arrival: Arrival): boolean {
    return (
      sizeOf(arrival) >= bulkBytes || (!!arrival.batch && !!this.#journal.inputs.get(arrival.input)?.plan.spec.mirror)
    );
  }

  #lookAhead(): void {
    const next = this.#queue[0];
    if (this.#working !== 'step' || !next || typeof next === 'function' || !next.batch || !this.#isBulk(next)) return;
    const input: Input | undefined = this.#journal.inputs.get(next.input);
    next.ahead ??= input && this.#decoders.decode(input, [{ batch: next.batch, arrived: next.arrived }]);
    next.ahead?.catch(() => {});
  }

  async #step(taken: Waiting[]): Promise<void> {
    const journal = this.#journal;
    const start = performance.now();
    let stored: Share[] = [];
    const outcomes = await this.withShares(taken, async (shares) => {
      stored = shares;
      const [share] = shares;
      if (share && this.#isBulk(taken[0] as Waiting))
        return journal.commit((draft, answers) => storeInFiles(journal, share, draft, answers));
      if (journal.flushDue) await journal.commit();
      return storeInLog(journal, shares, false);
    }).catch((error: unknown) => {
      const failure = new FreshetError('failed', `the rows were not stored: ${messageOf(error)}`, { cause: error });
      stored = [];
      return new Map(taken.map((waiting) => [waiting, failure]));
    });
    this.#meter.note(outcomes, stored, performance.now() - start);
    for (const [waiting, outcome] of outcomes) {
      if (!(outcome instanceof FreshetError)) waiting.resolve(outcome);
      else await this.#fail(waiting, outcome);
    }
    this.#stepped(taken.filter(({ batch }) => batch));
  }

  /** A source's later deliveries fail with it, or their positions would pass over the lost rows. */
  async #fail(failed: Waiting, error: FreshetError): Promise<void> {
    const follows = (item: Waiting | Task): item is Waiting =>
      typeof item !== 'function' && !!failed.source && !!item.source && item.input === failed.input;
    const later = this.#queue.filter(follows);
    this.#queue.splice(0, Infinity, ...this.#queue.filter((item) => !follows(item)));
    failed.reject(error);
    for (const waiting of later) {
      await waiting.ahead?.then((decoded) => decoded.release()).catch(() => {});
      waiting.reject(error);
    }
  }
}
