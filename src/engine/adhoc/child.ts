// The entry of a sandbox's process. DuckDB works on other threads, so this one is free to keep watch.
import { readdirSync, writeFileSync } from 'node:fs';
import { constants, setPriority } from 'node:os';
import { FreshetError, messageOf } from '../../error.ts';
import type { Reply, Request } from './protocol.ts';
import { Session } from './session.ts';

const watchMs = 10;
/** Past this, a sandbox is not kept for the next query. */
const idleBytes = 300 << 20;

/** `exit` would wait for a running query. */
const die = (): void => void process.kill(process.pid, 'SIGKILL');

/** Lets the pipeline go first for the processor, and last when the system runs out of memory. */
function giveWay(): void {
  const low = constants.priority.PRIORITY_BELOW_NORMAL;
  try {
    setPriority(low);
    // Linux has a priority for each thread.
    for (const thread of readdirSync('/proc/self/task')) setPriority(Number(thread), low);
    writeFileSync('/proc/self/oom_score_adj', '1000');
  } catch {
    // Another system, or a priority that is lower already.
  }
}

async function answer(session: Session, { method, argument }: Request): Promise<Reply> {
  const watch = setInterval(() => process.memoryUsage.rss() > session.memoryBytes && die(), watchMs);
  const large = (): boolean => process.memoryUsage.rss() > idleBytes;
  try {
    const value = await session[method](argument as never);
    if (method === 'open') giveWay();
    return { value, spent: method === 'run' && large() };
  } catch (thrown) {
    const error = thrown instanceof FreshetError ? thrown : new FreshetError('failed', messageOf(thrown));
    const { fault, message, hint, position } = error;
    return { error: { fault, message, hint, position }, spent: fault === 'failed' || large() };
  } finally {
    clearInterval(watch);
  }
}

function serve(): void {
  const session = new Session();
  process.on('disconnect', die);
  process.on('message', async (request: Request) => process.send?.(await answer(session, request), () => {}));
  if (!process.connected) die();
}

serve();
