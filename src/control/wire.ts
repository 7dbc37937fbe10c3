// A connection carries one call. The owner greets, which is its promise to answer; the caller sends the call and
// ends its side; the owner answers and ends. So a caller that was not greeted can safely try again elsewhere.
import type { Socket } from 'node:net';
import { finished } from 'node:stream/promises';
import type { Fault } from '../error.ts';
import type { Call } from './commands.ts';

/** A `resident` owner runs the pipeline. A `passing` one is a command that will end soon. */
export type Tenure = 'resident' | 'passing';

export const greetings: Record<Tenure, string> = { resident: 'freshet 1 resident\n', passing: 'freshet 1 passing\n' };

export type Answer = { value?: unknown; error?: { fault: Fault; message: string; hint?: string } };

/** One line of JSON, then the bytes. Their length tells a whole call from one whose sender died. */
export function writeCall(socket: Socket, { method, args, bytes = new Uint8Array() }: Call): void {
  socket.write(`${JSON.stringify({ method, args, length: bytes.length })}\n`);
  socket.end(bytes);
}

export async function readCall(socket: Socket): Promise<Call> {
  const message = await readToEnd(socket);
  const split = message.indexOf('\n');
  const { method, args, length } = JSON.parse(message.toString('utf8', 0, split));
  const bytes = message.subarray(split + 1);
  if (bytes.length !== length) throw new Error('the call was cut short');
  return { method, args, bytes };
}

export async function readAnswer(socket: Socket): Promise<Answer> {
  return JSON.parse((await readToEnd(socket)).toString());
}

/** Leaves the socket open for writing, which reading it as an iterator would not. */
async function readToEnd(socket: Socket): Promise<Buffer> {
  const chunks: Buffer[] = [];
  socket.on('data', (chunk: Buffer) => chunks.push(chunk)).resume();
  await finished(socket, { writable: false });
  return Buffer.concat(chunks);
}
