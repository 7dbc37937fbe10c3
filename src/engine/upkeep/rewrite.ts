import { identifier } from '../../sql/quote.ts';
import { fileRows } from '../../storage/history.ts';
import type { HistoryFile, InputEntry, Manifest } from '../../storage/manifest.ts';
import type { Input } from '../ingest/input.ts';
import type { Journal } from '../ingest/journal.ts';

/** Takes the rows for which `condition` holds out of a draft's files, and counts them. */
export async function removeRows(
  journal: Journal,
  draft: Manifest,
  input: Input,
  condition: string,
  mayHold: (file: HistoryFile) => boolean = () => true,
): Promise<number> {
  const { id, spec } = input.plan;
  const entry = draft.inputs[id] as InputEntry;
  const files: HistoryFile[] = [];
  let removed = 0;
  for (const file of entry.files) {
    const rows = `FROM (${fileRows(journal.store, spec, entry.layouts, [file])[0]}) AS ${identifier(spec.name)}`;
    const counting = `SELECT count(*)::DOUBLE AS count ${rows} WHERE ${condition}`;
    const { count } = mayHold(file) ? await journal.connection.row<{ count: number }>(counting) : { count: 0 };
    if (count === 0) files.push(file);
    else if (count < file.rows)
      files.push(...(await journal.write(input, `${rows} WHERE (${condition}) IS NOT TRUE ORDER BY _seq`)));
    removed += count;
  }
  draft.inputs[id] = { ...entry, files };
  return removed;
}

/** Marks a draft's input as having lost rows, so that its views are built again. */
export function markErased(draft: Manifest, id: string): void {
  const entry = draft.inputs[id] as InputEntry;
  draft.inputs[id] = { ...entry, erasures: entry.erasures + 1 };
}
