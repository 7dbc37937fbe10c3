import { connect, type Socket } from 'node:net';
import { FreshetError, messageOf } from '../error.ts';
import { socketPath, withAddress } from './address.ts';
import type { Call } from './commands.ts';
import { greetings, readAnswer, type Tenure, writeCall } from './wire.ts';

/** An owner that does not greet in this time is frozen, as by Ctrl-Z. */
const GREETING_MS = 10_000;

/** What connecting gives when no owner listens, or it is just leaving. */
const nobodyThere = new Set(['ENOENT', 'ENOTDIR', 'ECONNREFUSED', 'ECONNRESET', 'EAGAIN']);

/** A connection to the owner, good for one call. */
export interface Line {
  tenure: Tenure;
  call(call: Call): Promise<unknown>;
  hangUp(): void;
}

/** Gives nothing when no owner answers. */
export async function dial(dataDirectory: string): Promise<Line | undefined> {
  try {
    return await withAddress(socketPath(dataDirectory), greeted);
  } catch (error) {
    if (nobodyThere.has((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw new FreshetError('failed', `cannot reach the owner of "${dataDirectory}": ${messageOf(error)}`, {
      hint: 'Run this command as the same user, and with the same version of Freshet.',
    });
  }
}

function greeted(address: string): Promise<Line | undefined> {
  return new Promise((resolve, reject) => {
    const socket = connect(address);
    socket.setTimeout(GREETING_MS, () => socket.destroy());
    socket.on('error', reject).once('close', () => resolve(undefined));
    socket.once('data', (greeting) => {
      socket.setTimeout(0).pause();
      const tenure = (['resident', 'passing'] as const).find((one) => greetings[one] === String(greeting));
      if (tenure) resolve({ tenure, call: (call) => exchange(socket, call), hangUp: () => socket.destroy() });
      else socket.destroy(new Error('it speaks another protocol'));
    });
  });
}

async function exchange(socket: Socket, call: Call): Promise<unknown> {
  writeCall(socket, call);
  const { value, error } = await readAnswer(socket).catch((cause) => {
    throw new FreshetError('failed', 'the process that owns the data directory ended before it answered', {
      hint: 'It may have done the work: check before you repeat a change.',
      cause,
    });
  });
  if (error) throw new FreshetError(error.fault, error.message, { hint: error.hint });
  return value;
}
