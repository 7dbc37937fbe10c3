import { once } from 'node:events';
import { mkdir, rm } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { dirname } from 'node:path';
import type { Freshet } from '../api.ts';
import { FreshetError, messageOf } from '../error.ts';
import { socketPath, withAddress } from './address.ts';
import { perform } from './commands.ts';
import { type Answer, greetings, readCall, type Tenure } from './wire.ts';

/** A caller that stalls for this long while it sends or reads is dropped, so that it cannot keep the owner alive. */
const STALL_MS = 30_000;
/** The caller has ended its side, so only a write tells whether it is still there. */
const PROBE_MS = 500;

/**
 * Lets other commands reach an open project. Only the holder of the directory's lock may call it.
 * It resolves to a function that stops listening and waits for the calls in progress.
 */
export async function listen(freshet: Freshet, dataDirectory: string, tenure: Tenure): Promise<() => Promise<void>> {
  const path = socketPath(dataDirectory);
  const folder = dirname(path);
  // An owner that was killed leaves its socket behind.
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { mode: 0o700 });

  const calls = new Set<AbortController>();
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const call = new AbortController();
    calls.add(call);
    socket.once('close', () => call.abort());
    void answer(freshet, socket, tenure, call.signal).finally(() => calls.delete(call));
  });
  await withAddress(path, (address) => once(server.listen(address), 'listening'));
  return async () => {
    // A server was told to stop, which a long query must not put off. A passing owner has only done its own work.
    if (tenure === 'resident') for (const call of calls) call.abort();
    await new Promise((resolve) => server.close(resolve));
    await rm(folder, { recursive: true, force: true });
  };
}

async function answer(freshet: Freshet, socket: Socket, tenure: Tenure, abandoned: AbortSignal): Promise<void> {
  socket.on('error', () => socket.destroy()).on('timeout', () => socket.destroy());
  socket.setTimeout(STALL_MS).write(greetings[tenure]);
  let reply: Answer;
  try {
    const call = await readCall(socket);
    socket.setTimeout(0);
    // JSON may begin with spaces.
    const probe = setInterval(() => socket.write(' '), PROBE_MS);
    reply = { value: await perform(freshet, call, abandoned).finally(() => clearInterval(probe)) };
  } catch (error) {
    const { fault, hint } = error instanceof FreshetError ? error : { fault: 'failed' as const, hint: undefined };
    reply = { error: { fault, message: messageOf(error), hint } };
  }
  socket.setTimeout(STALL_MS).end(JSON.stringify(reply));
}
