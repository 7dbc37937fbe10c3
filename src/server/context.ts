import type { Freshet } from '../api.ts';
import type { Clock } from '../clock.ts';

/** What every route works with. Routes see their URLs without the base path. */
export interface Context {
  freshet: Freshet;
  clock: Clock;
  /** Aborts when the server begins to stop. */
  stopping: AbortSignal;
  /** Where the project is served, with a slash at each end. */
  basePath: string;
  /** Resolves once the project has the rows that it starts with. */
  filled?: Promise<void>;
}

/** A project on a server that has several. */
export interface Sibling {
  name: string;
  /** Its base path, such as `/shop/`. */
  path: string;
}
