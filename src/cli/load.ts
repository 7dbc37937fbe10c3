import { createReadStream } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import { PassThrough, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import type { Clock } from '../clock.ts';
import { withOwner } from '../control/owner.ts';
import { FreshetError, messageOf } from '../error.ts';
import type { Receipt } from '../formats/batch.ts';
import { formatOfPath } from '../formats/format-of.ts';
import { type Format, formatOptions } from '../formats/options.ts';
import { suggest } from '../project/suggest.ts';
import { batchesOf } from './batches.ts';
import { interruption } from './interruption.ts';
import { ProgressBar } from './progress.ts';
import { addReceipts, printReceipt } from './receipt.ts';
import { type ProjectOptions, targetOf } from './target.ts';

const CHUNK_BYTES = 32 * 2 ** 20;

/** A file's layout is learnt from its first batch, so a pipe gets this long to fill one. */
const FIRST_BATCH_MS = 250;

export async function load(
  name: string,
  files: string[],
  options: ProjectOptions & { format?: string },
): Promise<void> {
  const target = targetOf(options.project, options);
  const chosen = chosenFormat(options.format);
  // Every file is checked first, so that a slip in the last name does not leave the others loaded.
  let size = 0;
  for (const file of files) if (file !== '-') size += await sizeOf(file);
  const bytesTotal = files.includes('-') ? 0 : size;

  await withOwner(target, async (owner) => {
    const schema = await owner.schemaOf(name);
    const inputs = files.map((file) => ({ file, format: chosen ?? schema.options.format ?? formatOf(file) }));
    const interrupted = interruption(target.clock);
    const bar = new ProgressBar(target.clock);
    let total: Receipt = { accepted: 0, rejected: 0, errors: [] };
    let bytesRead = 0;
    try {
      for (const { file, format } of inputs) {
        const origin = file === '-' ? 'stdin' : file;
        const chunks = chunksOf(file, target.clock, interrupted, (bytes) => (bytesRead += bytes));
        for await (const batch of batchesOf(chunks, { format, schema, origin })) {
          total = addReceipts(total, await owner.push(name, batch));
          bar.show({ rows: total.accepted, rejected: total.rejected, bytesRead, bytesTotal });
        }
      }
    } catch (error) {
      bar.clear();
      // The batches before a failure stay.
      if (total.accepted + total.rejected > 0) printReceipt(name, total);
      throw error;
    }
    bar.clear();
    printReceipt(name, total);
  });
}

function chosenFormat(text: string | undefined): Format | undefined {
  const { data, error } = formatOptions.shape.format.safeParse(text);
  if (!error) return data;
  const hint = suggest(text ?? '', formatOptions.shape.format.unwrap().options);
  throw new FreshetError('usage', `there is no format "${text}"`, { hint });
}

function formatOf(file: string): Format {
  const format = file === '-' ? 'json' : formatOfPath(file);
  if (format) return format;
  throw new FreshetError('invalid', `the name "${file}" does not tell its format`, {
    hint: 'Add --format, or declare the format in the WITH options.',
  });
}

async function sizeOf(file: string): Promise<number> {
  try {
    await access(file, constants.R_OK);
    const found = await stat(file);
    if (found.isDirectory()) throw new Error('it is a folder');
    return found.size;
  } catch (error) {
    throw unreadable(file, error);
  }
}

/** Each chunk is all that has arrived since the last, so a trickle is stored at once and a flood in large batches. */
async function* chunksOf(
  file: string,
  clock: Clock,
  interrupted: AbortSignal,
  onRead: (bytes: number) => void,
): AsyncGenerator<Uint8Array> {
  const source: Readable = file === '-' ? process.stdin : createReadStream(file, { highWaterMark: CHUNK_BYTES });
  const decoders = /\.gz$/i.test(file) ? [createGunzip({ chunkSize: CHUNK_BYTES })] : [];
  const arrived = new PassThrough({ readableHighWaterMark: CHUNK_BYTES });
  // A failure of the pipeline is thrown where `arrived` is read.
  const ended = new AbortController();
  void pipeline([source, ...decoders, arrived], { signal: interrupted })
    .catch(() => undefined)
    .then(() => ended.abort());
  source.on('data', (chunk) => onRead(chunk.length));
  if (file === '-') await clock.sleep(FIRST_BATCH_MS, ended.signal);
  try {
    yield* arrived;
  } catch (error) {
    throw interrupted.aborted ? new FreshetError('failed', 'interrupted') : unreadable(file, error);
  }
}

function unreadable(file: string, error: unknown): FreshetError {
  const reason = (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'there is no such file' : messageOf(error);
  return new FreshetError('invalid', `cannot read "${file}": ${reason}`, { cause: error });
}
