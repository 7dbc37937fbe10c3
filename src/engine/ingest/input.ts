import type { Clock } from '../../clock.ts';
import type { SourceStatus } from '../../connectors/status.ts';
import { type InputPlan, noRows } from '../../plan/catalog.ts';
import { fileRows, type Selection, selectFiles, storedColumns, timeFilter } from '../../storage/history.ts';
import type { InputEntry } from '../../storage/manifest.ts';
import type { Store } from '../../storage/store.ts';
import { Watermark } from './watermark.ts';

/** The rows that are in the log and in no file yet. */
export interface HotRows {
  table: string;
  /** The first sequence number. */
  from: number;
  rows: number;
  /** When the first arrived. */
  since: number;
}

/** A stream, or a table's history, as it stands: its files and then its hot rows. */
export class Input {
  plan: InputPlan;
  /** Ahead of the manifest's by what the log holds. It is replaced, never changed. */
  entry: InputEntry;
  hot: HotRows | undefined;
  source: SourceStatus | undefined;
  /** The greatest event time that has moved the watermark since the project was opened. */
  latest = -Infinity;
  readonly watermark: Watermark;
  readonly #store: Store;

  constructor(plan: InputPlan, entry: InputEntry, store: Store, clock: Clock) {
    this.plan = plan;
    this.entry = entry;
    this.#store = store;
    this.watermark = new Watermark(clock);
  }

  /** A SELECT of the stored columns, in the order of arrival. It holds for as long as the caller's lease. */
  rows(selection: Selection = {}): string {
    return select(this.#store, this, selection);
  }

  /** As it stands now, whatever happens to it later. */
  copy(): Pick<Input, 'rows' | 'entry'> {
    const now = { plan: this.plan, entry: this.entry, hot: this.hot };
    return { entry: now.entry, rows: (selection = {}) => select(this.#store, now, selection) };
  }

  /** The sequence number up to which about `rows` rows lie after `from`. It ends with a file, if it can. */
  reach(from: number, rows: number): number {
    let counted = 0;
    for (const file of this.entry.files) {
      if (file.seq[1] < from) continue;
      if (file.rows > 2 * rows && file.seq[1] - from > 2 * rows) return Math.max(from, file.seq[0]) + rows;
      counted += file.rows;
      if (counted >= rows) return file.seq[1] + 1;
    }
    return this.entry.through;
  }
}

function select(
  store: Store,
  { plan: { spec }, entry, hot }: Pick<Input, 'plan' | 'entry' | 'hot'>,
  selection: Selection,
): string {
  const { from = 0, time } = selection;
  const to = Math.min(selection.to ?? Infinity, entry.through);
  const parts = fileRows(store, spec, entry.layouts, selectFiles(spec, entry, selection));
  if (hot && hot.from < to && from < entry.through) parts.push(`FROM ${hot.table}`);
  if (parts.length === 0) return noRows(storedColumns(spec));
  const conditions = [`_seq BETWEEN ${from} AND ${to - 1}`, ...(time ? timeFilter(spec, time) : [])];
  return `FROM (${parts.join(' UNION ALL ')}) WHERE ${conditions.join(' AND ')}`;
}
