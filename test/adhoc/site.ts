import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { onTestFinished } from 'vitest';

/** An expression that takes hours and little memory. DuckDB can neither interrupt it nor time it out. */
export const endless = "levenshtein(repeat('a', 2000000), repeat('b', 2000000))";

/** The sandboxes that this process starts during the test. */
export function sandboxes() {
  const children = [];
  const note = ({ process: child }) => children.push(child);
  subscribe('child_process', note);
  onTestFinished(() => void unsubscribe('child_process', note));
  const all = () => children.filter(({ spawnargs }) => spawnargs.at(-1).endsWith('child.ts'));
  return { all, alive: () => all().filter((child) => child.exitCode === null && child.signalCode === null) };
}

/** The error that a call ends with. */
export function failure(promise) {
  return promise.then(
    ({ json }) => Promise.reject(new Error(`it answered ${json.slice(0, 200)}`)),
    (error) => error,
  );
}
