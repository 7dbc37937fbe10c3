import { renderSpreadsheetCsv } from '../../../src/csv.ts';
import type { Column } from '../../../src/sql/database.ts';
import { type Connection, failureOf, type Row, type Snapshot } from '../live/connection.ts';
import type { Feed } from '../live/feed.ts';

export const mostDownloadedRows = 100_000;

/** Saves rows as `NAME.csv`. */
export function downloadCsv(name: string, columns: Column[], rows: Row[]): void {
  const href = URL.createObjectURL(new Blob([renderSpreadsheetCsv(columns, rows)], { type: 'text/csv;charset=utf-8' }));
  const download = `${
    name
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, '-')
      .replace(/^-|-$/g, '') || 'rows'
  }.csv`;
  Object.assign(document.createElement('a'), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A feed's rows. Those that were thinned for the screen, or that are a `page` of more, are read again in full. */
export function wholeRows(
  feed: Feed,
  connection: Connection,
  page: boolean,
): Promise<Omit<Snapshot, 'key'> & { cut?: 'first' | 'last' }> {
  const { request, columns } = feed;
  const along = request?.summary?.kind === 'thinned' ? request.summary.x : undefined;
  if (!request || !(along || (page && feed.size === request.limit)))
    return Promise.resolve({ columns, rows: feed.rows() });
  const order = along ? [`-${along}`] : request.order;
  const whole = { ...request, summary: undefined, order, limit: mostDownloadedRows + 1, recent: false };
  return new Promise((resolve, reject) => {
    const settle = (outcome: () => void): void => {
      // An answer that there is no connection comes before `subscribe` has returned.
      queueMicrotask(() => stop());
      outcome();
    };
    const stop = connection.subscribe(whole, {
      disconnected: () => settle(() => reject(new Error('The server is out of reach.'))),
      receive: (message) =>
        settle(() => {
          if (message.event === 'error') reject(new Error(failureOf(message.data).message));
          if (message.event !== 'snapshot') return;
          const { columns, rows } = message.data;
          const kept = rows.slice(0, mostDownloadedRows);
          const end = along ? 'last' : 'first';
          resolve({ columns, rows: along ? kept.reverse() : kept, cut: kept.length < rows.length ? end : undefined });
        }),
    });
  });
}
