import { type ChildProcess, fork } from 'node:child_process';
import { extname } from 'node:path';
import { FreshetError, messageOf } from '../../error.ts';
import type { Reply, Request, Requests } from './protocol.ts';

/** The child process, as its parent sees it. It runs one query at a time, so that killing it harms no other. */
export class Sandbox {
  readonly #child: ChildProcess;
  /** Resolves to the signal that ended it, or else to its exit status or what kept it from starting. */
  readonly #ended: Promise<string>;
  #usable = true;

  constructor() {
    // The child lies beside this module: in the sources and in the bundle.
    const ending = extname(new URL(import.meta.url).pathname);
    const child = fork(new URL(`child${ending}`, import.meta.url), {
      env: {},
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    this.#child = child;
    this.#ended = new Promise<string>((resolve) => {
      child.on('exit', (status, signal) => resolve(signal ?? `exit status ${status}`));
      child.on('error', (error: NodeJS.ErrnoException) => resolve(error.code ?? messageOf(error)));
    }).finally(() => {
      this.#usable = false;
    });
  }

  get usable(): boolean {
    return this.#usable;
  }

  /** Whether it keeps this process alive. */
  set busy(busy: boolean) {
    for (const handle of [this.#child, this.#child.channel]) handle?.[busy ? 'ref' : 'unref']();
  }

  /** `signal` kills it. `died` explains any other end. */
  async ask<Method extends keyof Requests>(
    method: Method,
    argument: Parameters<Requests[Method]>[0],
    signal: AbortSignal,
    died: (how: string) => Error,
  ): Promise<Awaited<ReturnType<Requests[Method]>>> {
    signal.throwIfAborted();
    const kill = (): void => void this.end();
    signal.addEventListener('abort', kill);
    const reply = await new Promise<Reply | string>((resolve) => {
      const answered = (outcome: Reply | string): void => {
        this.#child.off('message', answered).off('exit', ended).off('error', ended);
        resolve(outcome);
      };
      const ended = (): void => void this.#ended.then(answered);
      this.#child.on('message', answered).on('exit', ended).on('error', ended);
      if (!this.#usable || !this.#child.connected) ended();
      // A request that cannot be sent is explained by the exit that follows.
      else this.#child.send({ method, argument } satisfies Request, () => {});
    }).finally(() => signal.removeEventListener('abort', kill));
    signal.throwIfAborted();
    if (typeof reply === 'string') throw died(reply);
    if (reply.spent) this.#usable = false;
    if (reply.error) throw new FreshetError(reply.error.fault, reply.error.message, reply.error);
    return reply.value as Awaited<ReturnType<Requests[Method]>>;
  }

  async end(): Promise<void> {
    this.#usable = false;
    this.busy = true;
    this.#child.kill('SIGKILL');
    await this.#ended;
  }
}
