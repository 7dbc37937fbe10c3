import { FreshetError } from '../error.ts';
import type { Format, FormatOptions } from '../formats/options.ts';
import { csvShapeOf } from './csv-shape.ts';
import { textSchema, tryReading, type Workbench } from './trial.ts';

const pair = /([^\s="]+)=("(?:[^"\\]|\\.)*"|\S*)/g;

/** The format of text whose name does not tell. */
export async function sniff(text: Buffer, origin: string, given: FormatOptions, bench: Workbench): Promise<Format> {
  const start = text.toString('utf8', 0, 1 << 16).trimStart();
  // A log may hold a stray NUL.
  if (start.includes('\0') && (!start.includes('\n') || start.slice(0, -1).includes('\ufffd'))) {
    const hint = 'Freshet reads JSON, CSV, Parquet and lines of text.';
    throw new FreshetError('invalid', `${origin} is not text`, { hint });
  }
  if (/^(\[\s*)?\{\s*"/.test(start)) return 'json';
  const lines = start.split('\n', 50).filter((line) => line.trim() !== '');
  const batch = { bytes: Buffer.from(lines.join('\n')), format: 'access_log' as const, origin };
  if ((await tryReading(batch, textSchema(['ip'], {}), [], bench)).accepted > lines.length / 2) return 'access_log';
  // Base64 may end in "=", but has no value after it.
  const pairsOnly = lines.filter(
    (line) => line.replace(pair, '').trim() === '' && /=[^=\s]/.test(line) && !/^\S+, /.test(line),
  );
  if (pairsOnly.length > lines.length / 2) return 'logfmt';
  const { header, names, regularity } = csvShapeOf(text, given);
  const named = header && names.every((name) => name.length < 60 && !/=|\d:\d/.test(name));
  return regularity > 0.9 && lines.length > 1 && (named || names.length > 3) ? 'csv' : 'text';
}

export function logfmtKeys(text: Buffer): string[] {
  return [...new Set(Array.from(text.toString().matchAll(pair), ([, key = '']) => key))];
}
