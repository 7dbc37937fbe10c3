/** What `freshet demo` gives an example's simulator, which is the default export of its `simulator/main.ts`. */
export interface Stage {
  /** For the files that it writes. With `--data`, it may hold those of an earlier run. */
  folder: string;
  /** The user's environment. A simulator stays out of the way of an input that is set there. */
  env: Record<string, string | undefined>;
  /** Aborts when the demo stops. */
  signal: AbortSignal;
}

export interface Simulation {
  /** Settings for the project's `${NAME}`s, which point its connectors at the simulator. */
  env: Record<string, string>;
  /**
   * Called once the project runs. It resolves when the history is in, and goes on feeding until the signal aborts.
   * `url` is where the project is served, with a slash at the end, and `token` opens it if it needs one.
   */
  feed(url: string, token?: string): Promise<void>;
}

export type Simulator = (stage: Stage) => Promise<Simulation>;
