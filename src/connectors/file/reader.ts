import { systemClock } from '../../clock.ts';
import type { Batch } from '../../formats/batch.ts';
import type { SourceContext } from '../source-connector.ts';
import type { Chunker } from './chunks.ts';
import { type Content, GzipContent, openContent } from './content.ts';
import { identify } from './identify.ts';
import type { Entry } from './ledger.ts';
import type { Pattern } from './listing.ts';
import type { Tracker } from './tracker.ts';
import type { Visit } from './visits.ts';

/** A file that has not changed for this long is not being written. */
export const quietMs = 1000;
/** A writer gets this long to finish its last line in a file that was rotated. */
const rotatedQuietMs = 3000;

export interface Reader {
  context: SourceContext;
  pattern: Pattern;
  tracker: Tracker;
  chunker: Chunker;
}

/** Yields what is unread in a file, having moved the tracker past it. Undefined means that only the tracker moved. */
export async function* unreadBatches(reader: Reader, visit: Visit): AsyncGenerator<Batch | undefined> {
  const { context, pattern, tracker, chunker } = reader;
  const { file } = visit;
  const known = tracker.entryOf(file);
  if (known?.finished === file.stamp) {
    visit.read = file.size;
    return;
  }
  // A neighbour that only might continue an entry is dropped unless it does, even if it cannot be opened.
  visit.dismissed = !known && tracker.strays.get(file.path) === 'suspect';
  const content = await openContent(file);
  if (!content) return;
  try {
    let entry = known?.offset ? known : await place(reader, visit, content, known);
    if (!entry) return;
    if (entry.copy || file.size === 0) {
      visit.read = file.size;
      yield undefined;
      return;
    }
    const format = pattern.formatOf(file.path);
    const { rotated, gzip } = entry;
    const isFinal = (rest: Uint8Array, whole: boolean): boolean => {
      const complete = whole || context.once || gzip || (format === 'json' && isJsonObject(rest));
      const at = visit.changed + (complete ? quietMs : rotated ? rotatedQuietMs : Infinity);
      const final = file.seen >= at;
      visit.again = final || at === Infinity ? undefined : at;
      return final;
    };
    const { schema } = context;
    const origin = pattern.nameOf(file.path);
    const reading = { content, size: file.size, from: entry, framing: entry.framing, format, schema, origin, isFinal };
    for await (const { batch, print, framing, last } of chunker.chunks(reading)) {
      const { offset, sum, head, tail } = print;
      const finished = last ? file.stamp : undefined;
      entry = tracker.replace(entry, { ...entry, offset, sum, head, tail, framing, finished, modified: file.modified });
      visit.read = last ? file.size : content instanceof GzipContent ? content.progress : offset;
      yield batch;
    }
    if (!gzip) visit.read = entry.offset;
  } catch (error) {
    const cutOff = (error as NodeJS.ErrnoException).code === 'Z_BUF_ERROR';
    if (!cutOff || file.seen >= visit.changed + quietMs) throw error;
    visit.again = visit.changed + quietMs;
  } finally {
    await content.close();
  }
}

/** Gives an entry to a file of which nothing has been read, unless it is too early to tell or the file is not ours. */
async function place(reader: Reader, visit: Visit, content: Content, empty?: Entry): Promise<Entry | undefined> {
  const { context, pattern, tracker } = reader;
  const { file } = visit;
  const stranger = { file, local: pattern.local(file.path), content };
  const others = tracker.entries.filter((entry) => entry !== empty);
  const identity =
    file.size === 0 ? ({ is: 'new' } as const) : await identify(stranger, others, (entry) => tracker.fileOf(entry));
  if (identity.is === 'new' && visit.dismissed) return undefined;
  visit.dismissed = false;
  if (identity.is === 'undecided') {
    visit.again = systemClock.now() + quietMs;
    return undefined;
  }
  tracker.entries = others;
  if (identity.is === 'successor') return tracker.replace(identity.of, tracker.adopt(file, identity.of));
  if (identity.is === 'new') return tracker.replace(undefined, tracker.adopt(file));
  context.log.info(`'${context.name}' skips '${pattern.nameOf(file.path)}', a copy of what it has read`);
  return tracker.replace(undefined, { ...tracker.adopt(file), ...identity.print, copy: true, finished: file.stamp });
}

function isJsonObject(bytes: Uint8Array): boolean {
  try {
    return typeof JSON.parse(new TextDecoder().decode(bytes)) === 'object';
  } catch {
    return false;
  }
}
