import type { Macros } from './macros.ts';
import type { Mistakes } from './mistakes.ts';
import type { Scratch } from './scratch.ts';
import type { Secrets } from './secrets.ts';

/** What reading any one definition needs. */
export interface Context {
  directory: string;
  scratch: Scratch;
  macros: Macros;
  secrets: Secrets;
  mistakes: Mistakes;
  /** Whether sources and sinks may run. If not, they do without their variables. */
  connectors: boolean;
}
