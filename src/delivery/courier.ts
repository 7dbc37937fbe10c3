import { systemClock } from '../clock.ts';
import type { Answer, RowBatch, RowTarget } from '../connectors/sink.ts';
import { FreshetError } from '../error.ts';
import { causeOf } from './cause.ts';
import type { Outbox, Slice } from './outbox.ts';

/** The pauses between the tries of one batch. They ride out a hiccup; an outage fails the sync. */
const pausesMs = [50, 200, 800];
const longestPauseMs = 300_000;
/** The kinds of DuckDB error that a row's own values cause. */
const valueError = /^(Conversion|Invalid Input|Out of Range) Error/;

export interface Route {
  target: RowTarget;
  signal: AbortSignal;
  /** Makes the outbox's state durable. */
  confirm(): Promise<void>;
  delivered(rows: number): void;
  refuse(reason: string, raw: string): Promise<void>;
}

/** Sends what is left in an outbox, in order, one batch at a time. */
export async function deliver(outbox: Outbox, route: Route): Promise<void> {
  while (outbox.state.start < outbox.state.rows) {
    for (const batch of await outbox.nextBatches(route.target)) {
      await deliverSlice(outbox, batch, batch.end, route);
      outbox.state.start = batch.end;
    }
  }
}

/** A refused slice is halved until the rows at fault stand alone. A restart meets the same halves, and so ids. */
async function deliverSlice(outbox: Outbox, slice: Slice, batchEnd: number, route: Route): Promise<void> {
  const { state } = outbox;
  const { start, end } = slice;
  if (end <= state.sent) return;
  route.signal.throwIfAborted();
  const begun = start < state.sent;
  const reason = begun ? undefined : await refusalOf(outbox, slice, route);
  if (begun || (reason !== undefined && end - start > 1)) {
    const middle = Math.ceil((start + end) / 2);
    await deliverSlice(outbox, { start, end: middle }, batchEnd, route);
    return deliverSlice(outbox, { start: middle, end }, batchEnd, route);
  }
  if (reason !== undefined) await route.refuse(reason, await outbox.raw(slice));
  state.sent = end;
  if (end === batchEnd) state.start = end;
  await route.confirm();
}

/** Sends a slice, and gives the reason if it is refused for good. */
async function refusalOf(outbox: Outbox, slice: Slice, route: Route): Promise<string | undefined> {
  let batch: Awaited<ReturnType<Outbox['batch']>>;
  try {
    batch = await outbox.batch(slice, route.target);
  } catch (error) {
    if (valueError.test(causeOf(error))) return causeOf(error);
    throw error;
  }
  if (batch.blank) return 'the body is NULL';
  if (batch.changes.length === 0) return undefined;
  const answer = await send(batch, route);
  if (answer.outcome === 'retry') throw new FreshetError('failed', answer.reason);
  if (answer.outcome === 'accepted') route.delivered(batch.changes.length);
  return answer.outcome === 'refused' ? answer.reason : undefined;
}

async function send(batch: RowBatch, { target, signal }: Route): Promise<Answer> {
  for (let tries = 0; ; tries++) {
    const answer = await target.send(batch, signal);
    if (answer.outcome !== 'retry') return answer;
    // The target lives in real time, whatever clock the project runs on.
    await systemClock.sleep(Math.min(longestPauseMs, Math.max(answer.afterMs ?? 0, pausesMs[tries] ?? 0)), signal);
    signal.throwIfAborted();
    if (tries === pausesMs.length) return answer;
  }
}
