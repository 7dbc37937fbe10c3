import type { Freshet, ReadOptions } from '../api.ts';
import type { Change, Problem, Row } from '../client/messages.ts';
import { RowSet } from '../client/rows.ts';
import { FreshetError } from '../error.ts';

/** While a promise that a handler returns is pending, later changes merge. */
export interface WatchHandlers<R = Row> {
  /** All rows, in order, at first and after each change. */
  onRows?(rows: R[]): void | Promise<void>;
  /** Only what has changed. With `reset`, `upsert` has every row. */
  onChange?(change: Change<R> & { reset: boolean }): void | Promise<void>;
  /** Gets the relation's failures and what the other handlers throw. By default they go to `console.error`. */
  onError?(error: unknown): void;
}

/** A subscription as rows. Resolves, after the first of them, to a function that ends it. */
export function watch<R = Row>(
  freshet: Freshet,
  name: string,
  { onRows, onChange, onError = console.error, ...options }: ReadOptions & WatchHandlers<R>,
): Promise<() => void> {
  const set = new RowSet();
  return freshet.subscribe(name, options, async ({ event, json }) => {
    const data = JSON.parse(json);
    if (event === 'error') return onError(new FreshetError('failed', (data as Problem).detail, { hint: data.hint }));
    const reset = event === 'snapshot';
    if (onRows && reset) set.reset(data, options.order);
    else if (onRows) set.apply(data);
    try {
      await onChange?.(reset ? { upsert: data.rows, remove: [], reset } : { ...data, reset });
      await onRows?.(set.rows() as R[]);
    } catch (error) {
      onError(error);
    }
  });
}
