import { runSource } from '../../connectors/run-source.ts';
import type { SourceStatus } from '../../connectors/status.ts';
import { digestOf } from '../../digest.ts';
import { inputIdOf } from '../../plan/inputs.ts';
import type { InputDefinition } from '../../project/model.ts';
import type { Core } from '../core.ts';

interface Running {
  version: string;
  stop: AbortController;
  done: Promise<void>;
}

const versionOf = ({ source, schema }: InputDefinition): string => digestOf([source, schema]);

export class Sources {
  readonly #core: Core;
  readonly #running = new Map<string, Running>();

  constructor(core: Core) {
    this.#core = core;
  }

  /** Starts those that are not running. It resolves once their ports listen or, with `once`, when all have ended. */
  async start(once: boolean): Promise<void> {
    const waits = this.#core.blueprint.project.inputs.flatMap((definition) =>
      definition.source && !this.#running.has(inputIdOf(definition)) ? [this.#startOne(definition, once)] : [],
    );
    const failed = (await Promise.allSettled(waits)).find((outcome) => outcome.status === 'rejected');
    if (failed) throw failed.reason;
  }

  /** Stops all that are not among `kept` in the same form. What they have received is stored first. */
  async stop(kept: InputDefinition[] = []): Promise<void> {
    const stopping = [...this.#running].filter(
      ([id, { version }]) => !kept.some((input) => inputIdOf(input) === id && versionOf(input) === version),
    );
    for (const [, { stop }] of stopping) stop.abort();
    for (const [, { done }] of stopping) await done;
  }

  #startOne(definition: InputDefinition, once: boolean): Promise<void> {
    const { blueprint, journal, ingest, meters, clock, log } = this.#core;
    const { name, kind, schema, source } = definition;
    const id = inputIdOf(definition);
    const stop = new AbortController();
    const status: SourceStatus = { caughtUp: false, bytesRead: 0, bytesTotal: 0, lost: 0, error: undefined };
    const report = (change: Partial<SourceStatus>): void => {
      const { lost = status.lost, error } = change;
      if (error || lost > status.lost) meters.add(id, { lost: lost - status.lost, errors: error ? 1 : 0, error });
      const input = journal.input(id);
      input.source = Object.assign(status, change);
      input.watermark.caughtUp = status.caughtUp;
    };
    report({});
    const run = runSource(source as NonNullable<typeof source>, {
      ...{ name, kind, schema, once, clock, log, report },
      directory: blueprint.project.directory,
      position: journal.input(id).entry.position,
      signal: stop.signal,
      redact: blueprint.project.redact,
      deliver: (batch, position) => ingest.submit({ input: id, arrived: clock.now(), batch, source: { position } }),
    });
    const done = run.done.catch(() => {}).then(() => void this.#running.delete(id));
    this.#running.set(id, { version: versionOf(definition), stop, done });
    return once ? done.then(() => run.done) : run.ready;
  }
}
