import { mkdir } from 'node:fs/promises';
import type { Batch } from '../../formats/batch.ts';
import { type Decoded, Decoder } from '../../formats/decoder.ts';
import type { Connection, Database } from '../../sql/database.ts';
import type { Store } from '../../storage/store.ts';
import type { Input } from './input.ts';

interface Slot {
  decoder: Decoder;
  connection: Connection;
  rest?: NodeJS.Timeout;
}

/** An idle decoder keeps its copy of the last large batch for this long, so that the next can overwrite it. */
const restMs = 1000;

/** Lends out decoders, each on its own connection, so that one batch is decoded while another is stored. */
export class Decoders {
  readonly #database: Database;
  readonly #store: Store;
  readonly #idle = new Map<string, Slot[]>();
  #made = 0;

  constructor(database: Database, store: Store) {
    this.#database = database;
    this.#store = store;
  }

  /** The decoder is busy until the result is released. */
  async decode(
    { plan }: Input,
    items: { batch: Batch; arrived: number }[],
    options?: { singly: boolean },
  ): Promise<Decoded> {
    const idle = this.#idle.get(plan.id) ?? [];
    this.#idle.set(plan.id, idle);
    let slot = idle.pop();
    if (!slot) {
      const scratch = this.#store.path('scratch', 'decoders', String(this.#made++));
      const [connection] = await Promise.all([this.#database.connect(), mkdir(scratch, { recursive: true })]);
      slot = { decoder: new Decoder(connection, plan.spec.schema, scratch), connection };
    }
    const lent = slot;
    clearTimeout(lent.rest);
    try {
      const decoded = await lent.decoder.decode(items, options);
      const release = async (): Promise<void> => {
        await decoded.release();
        // A copy that cannot be removed now is tried again when the decoder closes.
        lent.rest = setTimeout(() => lent.decoder.rest().catch(() => {}), restMs).unref();
        idle.push(lent);
      };
      return { ...decoded, release };
    } catch (error) {
      await discard(lent);
      throw error;
    }
  }

  /** None may be lent out. New ones are made as they are needed. */
  async clear(): Promise<void> {
    const slots = [...this.#idle.values()].flat();
    this.#idle.clear();
    for (const slot of slots) await discard(slot);
  }
}

async function discard({ decoder, connection, rest }: Slot): Promise<void> {
  clearTimeout(rest);
  await decoder.close();
  connection.close();
}
