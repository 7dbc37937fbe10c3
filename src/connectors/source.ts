import type { Clock } from '../clock.ts';
import type { Batch, Receipt } from '../formats/batch.ts';
import type { RowSchema } from '../formats/schema.ts';
import type { Logger } from '../log.ts';
import type { SourceStatus } from './status.ts';

/** A source as a project declares it. `options` have passed the connector's schema, and may hold secrets. */
export interface SourceSpec {
  connector: string;
  options: unknown;
  /** Each delivery is the table's whole contents. */
  mirror: boolean;
}

/** What the engine gives to a running source. */
export interface SourceHost {
  name: string;
  kind: 'stream' | 'table';
  schema: RowSchema;
  /** The project folder. */
  directory: string;
  /** The position of the last delivery that was stored. */
  position: unknown;
  /** Read to the end, then return. */
  once: boolean;
  signal: AbortSignal;
  clock: Clock;
  log: Logger;
  redact(text: string): string;
  /**
   * Stores a batch and a position (plain JSON) together, in the order of the calls. It resolves once both are
   * durable, and only then may the bytes be reused. Keep at most two in flight. If one fails, so do the later
   * ones in flight, and the source resumes from the last that succeeded.
   */
  deliver(batch: Batch | undefined, position: unknown): Promise<Receipt>;
  /** Changes to what the source shows of itself. */
  report(status: Partial<SourceStatus>): void;
}
