import { fileRows } from '../../storage/history.ts';
import type { HistoryFile, InputEntry } from '../../storage/manifest.ts';
import type { Core } from '../core.ts';
import type { Input } from '../ingest/input.ts';

const minFiles = 8;

/** From 1 on, a file is large enough to leave alone. That includes those of a backlog, whose rows may be wide. */
const fullness = ({ rows, bytes }: HistoryFile): number => Math.max(rows / 200_000, bytes / (2 << 20));

/**
 * Neighbours worth merging: small files, none of which is much larger than the rest together, so that a row is
 * rewritten only a few times. With a retention, a file spans only part of it, so that it can be dropped whole.
 */
function mergeable({ entry, plan }: Input): HistoryFile[] | undefined {
  const maxSpan = (plan.spec.retentionMs ?? Infinity) / 8;
  for (const [start, first] of entry.files.entries()) {
    const run: HistoryFile[] = [];
    let size = 0;
    for (let file: HistoryFile | undefined = first; file && size < 4; file = entry.files[start + run.length]) {
      const current = file.layout === entry.layouts.length - 1;
      if (fullness(file) >= 1 || !current || file.arrived[1] - first.arrived[0] > maxSpan) break;
      run.push(file);
      size += fullness(file);
    }
    if ((run.length >= minFiles || size >= 4) && fullness(first) <= size / 2) return run;
  }
  return undefined;
}

/** Merges small history files while steps go on. Nothing else may be rewriting history. */
export async function compact({ journal, ingest, database }: Core): Promise<void> {
  for (const input of [...journal.inputs.values()]) {
    for (let run = mergeable(input); run; run = mergeable(input)) {
      const merging = run;
      const [rows = ''] = fileRows(journal.store, input.plan.spec, input.entry.layouts, merging);
      const connection = await database.connect();
      const merged = await journal.write(input, rows, { connection }).finally(() => connection.close());
      await ingest.between(() =>
        journal.commit(async (draft) => {
          const entry = draft.inputs[input.plan.id] as InputEntry;
          draft.inputs[input.plan.id] = {
            ...entry,
            files: entry.files.toSpliced(entry.files.indexOf(merging[0] as HistoryFile), merging.length, ...merged),
          };
        }),
      );
    }
  }
}
