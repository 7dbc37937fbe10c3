import { onTestFinished } from 'vitest';
import { Client } from '../../examples/shared/client.ts';
import { start, urlOf } from '../cli/binary.ts';
import { folder } from '../cli/folder.ts';

/** Runs an example on its simulator, as the demo does. Resolves once the history is in. */
export async function simulated(name, simulator, env = {}) {
  const stop = new AbortController();
  const files = folder();
  const simulation = await simulator({ folder: files, env, signal: stop.signal });
  const running = start('.', ['run', `examples/${name}`, '--port', '0', '--data', folder()], simulation.env);
  onTestFinished(() => stop.abort());
  const url = new URL(await urlOf(running)).href;
  await simulation.feed(url);
  return { client: new Client(url, stop.signal), files, env: simulation.env };
}
