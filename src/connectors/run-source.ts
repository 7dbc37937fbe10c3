import { FreshetError, messageOf } from '../error.ts';
import { whyOff } from './off.ts';
import { Outbox } from './outbox.ts';
import { pauseAfter, RetryAfter } from './pause.ts';
import type { SourceHost, SourceSpec } from './source.ts';
import type { Report, Source, SourceContext } from './source-connector.ts';
import { sourceConnector } from './sources.ts';

/** With `once`, a failure is lasting after this many attempts, or when the server asks for a longer pause. */
const patience = { attempts: 5, pauseMs: 120_000 };

/**
 * Runs a source. `ready` resolves once any port listens. `done` resolves when the signal has aborted and nothing is in
 * flight or, with `once`, at the end of the input; only with `once` does it reject.
 */
export function runSource(spec: SourceSpec, host: SourceHost): { ready: Promise<void>; done: Promise<void> } {
  const run = new SourceRun(spec, host);
  const opened = run.open();
  const ready = opened.then(() => {});
  // A caller that runs once has no need to wait for `ready`.
  ready.catch(() => {});
  const done = opened.then(
    (source) => run.read(source),
    (error: unknown) => (host.once ? Promise.reject(error) : undefined),
  );
  return { ready, done };
}

class SourceRun {
  readonly #spec: SourceSpec;
  readonly #host: SourceHost;
  #failures = 0;
  #shown: string | undefined;

  constructor(spec: SourceSpec, host: SourceHost) {
    this.#spec = spec;
    this.#host = host;
  }

  async open(): Promise<Source> {
    const { name, kind, schema, directory, once, signal, clock, log } = this.#host;
    const off = whyOff(this.#spec.options);
    if (off) {
      log.info(`The source of '${name}' ${off}`);
      return { read: async () => this.#report({ caughtUp: true }) };
    }
    const context: SourceContext = {
      ...{ name, kind, schema, directory, once, signal, clock, log },
      mirror: this.#spec.mirror,
      redact: (text) => this.#host.redact(text),
      report: (status) => this.#report(status),
    };
    try {
      return await sourceConnector(this.#spec.connector).open(this.#spec.options as Record<string, unknown>, context);
    } catch (error) {
      this.#host.report({ error: this.#host.redact(describe(error)) });
      throw this.#lasting(error);
    }
  }

  async read(source: Source): Promise<void> {
    const { signal, clock, once } = this.#host;
    const outbox = new Outbox(this.#host, () => {
      if (this.#failures > 0) this.#report({ error: undefined });
    });
    try {
      do {
        try {
          await source.read(outbox);
          return await outbox.flush();
        } catch (error) {
          await outbox.flush().catch(() => {});
          if (signal.aborted) return;
          this.#failures += 1;
          const asked = error instanceof Error && error.cause instanceof RetryAfter ? error.cause.ms : 0;
          const passing = !(error instanceof FreshetError) || error.fault === 'failed' || error.fault === 'busy';
          if (once && (!passing || this.#failures >= patience.attempts || asked > patience.pauseMs)) {
            throw this.#lasting(error);
          }
          this.#report({ caughtUp: false, error });
          await clock.sleep(Math.max(asked, pauseAfter(this.#failures, source.restMs)), signal);
        }
      } while (!signal.aborted);
    } finally {
      await source.close?.(outbox);
    }
  }

  #report(report: Report): void {
    const host = this.#host;
    const { error: cause, ...status } = report;
    if (!('error' in report)) {
      host.report(status);
      return;
    }
    const error = cause === undefined ? undefined : host.redact(describe(cause));
    if (error === undefined) this.#failures = 0;
    if (error !== this.#shown) {
      if (error === undefined) host.log.info(`The source of '${host.name}' works again`);
      else host.log.warn(`The source of '${host.name}': ${error}`);
    }
    this.#shown = error;
    host.report({ ...status, error });
  }

  /** The cause is left out, since it may hold a secret. */
  #lasting(error: unknown): FreshetError {
    const host = this.#host;
    const { fault, hint } = error instanceof FreshetError ? error : { fault: 'failed' as const, hint: undefined };
    return new FreshetError(fault, `The source of '${host.name}' failed: ${host.redact(messageOf(error))}`, {
      hint: hint && host.redact(hint),
    });
  }
}

function describe(error: unknown): string {
  const hint = error instanceof FreshetError ? error.hint : undefined;
  return hint ? `${messageOf(error).replace(/\.$/, '')}. ${hint}` : messageOf(error);
}
