import { createHash } from 'node:crypto';
import { FreshetError } from '../../error.ts';
import type { Batch, Receipt } from '../../formats/batch.ts';
import type { Key, Keys } from '../../storage/keys.ts';
import type { Arrival } from './step.ts';

const maxKeyLength = 255;

/** Lets only the first request with an idempotency key through, and gives its answer to the others. */
export class Repeats {
  readonly #keys: Keys;
  readonly #underWay = new Map<string, Key & { receipt: Promise<Receipt> }>();

  constructor(keys: Keys) {
    this.#keys = keys;
  }

  async once(text: string, arrival: Arrival, store: (key: Key) => Promise<Receipt>): Promise<Receipt> {
    if (text.length === 0 || text.length > maxKeyLength)
      throw new FreshetError('invalid', `an idempotency key has 1 to ${maxKeyLength} characters, not ${text.length}`);
    const { bytes, format } = arrival.batch as Batch;
    const key = { id: digest([arrival.input, text]), request: digest(format, bytes) };
    const first = this.#underWay.get(key.id) ?? this.#keys.find(key.id, arrival.arrived);
    if (first?.request === key.request) return first.receipt;
    if (first) {
      throw new FreshetError('mismatch', `the idempotency key ${JSON.stringify(text)} was used for other rows`, {
        hint: 'Give each batch a key of its own, and repeat a request byte for byte.',
      });
    }
    const receipt = store(key).finally(() => this.#underWay.delete(key.id));
    this.#underWay.set(key.id, { ...key, receipt });
    return receipt;
  }
}

function digest(value: unknown, bytes: Uint8Array = new Uint8Array()): string {
  return createHash('sha256').update(JSON.stringify(value)).update(bytes).digest().toString('base64url', 0, 15);
}
