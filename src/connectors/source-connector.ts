import type { z } from 'zod';
import type { Outbox } from './outbox.ts';
import type { SourceHost } from './source.ts';
import type { SourceStatus } from './status.ts';

/** A way in. One entry of `sourceConnectors`. */
export interface SourceConnector<Options extends z.ZodObject = z.ZodObject> {
  options: Options;
  /** Whether each delivery is the table's whole contents. It throws a FreshetError for options that do not fit. */
  mirrors?(options: z.output<Options>, kind: SourceHost['kind']): boolean;
  /** Resolves once any port listens. It is called once, and not tried again. */
  open(options: z.output<Options>, context: SourceContext): Promise<Source>;
}

/** The host without its deliveries, which go through an outbox. */
export interface SourceContext extends Omit<SourceHost, 'deliver' | 'position' | 'report'> {
  mirror: boolean;
  /** Hides secrets, and logs each new error. */
  report(status: Report): void;
}

export type Report = Partial<Omit<SourceStatus, 'error'>> & { error?: unknown };

export interface Source {
  /**
   * Reads on from `outbox.stored` until the signal aborts or, with `once`, the input ends. If it throws, it is called
   * again after a pause. It reports `error: undefined` when all is well, which also resets that pause.
   */
  read(outbox: Outbox): Promise<void>;
  /** How long it rests when all is well. The pause after failures may grow as long. */
  readonly restMs?: number;
  /** The last call, and the last chance to store what cannot be read again. It does not throw. */
  close?(outbox: Outbox): Promise<void>;
}
