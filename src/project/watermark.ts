import type { Column } from '../sql/database.ts';
import { Cursor } from './cursor.ts';
import { mistake } from './mistakes.ts';
import type { InputDefinition } from './model.ts';
import type { Scratch } from './scratch.ts';
import { suggest } from './suggest.ts';
import { spanOf, type Token } from './tokens.ts';

/** Reads `WATERMARK FOR ts AS ts - INTERVAL 5 SECOND`. */
export async function readWatermark(
  tokens: Token[],
  columns: Column[],
  scratch: Scratch,
): Promise<InputDefinition['watermark']> {
  const form = `write WATERMARK FOR ts AS ts - INTERVAL 5 SECOND`;
  const cursor = new Cursor(tokens, form);
  cursor.expect('WATERMARK FOR');
  const { name, span } = cursor.name('a column');
  const column = columns.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
  if (!column) {
    const names = columns.map((candidate) => candidate.name);
    throw mistake(span, `unknown column "${name}"`, suggest(name, names));
  }
  if (column.type !== 'TIMESTAMP' && column.type !== 'TIMESTAMP WITH TIME ZONE') {
    const hint = 'declare it as TIMESTAMPTZ or TIMESTAMP, with no precision: either reads text and epoch numbers';
    throw mistake(span, `a watermark needs a timestamp, but "${name}" is ${column.type}`, hint);
  }
  if (!cursor.next) return { column: column.name, delayMs: 0 };
  cursor.expect('AS');
  const repeated = cursor.name(`"${name}"`);
  if (repeated.name.toLowerCase() !== name.toLowerCase()) {
    throw mistake(repeated.span, `the watermark for "${name}" must follow "${name}"`, form);
  }
  if (!cursor.next) return { column: column.name, delayMs: 0 };
  if (cursor.next.text !== '-') throw cursor.unexpected('"-"');
  const delay = spanOf(cursor.rest('an interval'));
  const [row] = await scratch
    .rows<{ ms: number | null }>(['SELECT -1000 * epoch(INTERVAL 0 SECOND ', delay, ') AS ms'], form)
    .catch(() => []);
  if (typeof row?.ms !== 'number' || row.ms < 0) {
    throw mistake(delay, "a watermark's delay must be a constant interval that is not negative", form);
  }
  return { column: column.name, delayMs: Math.abs(Math.round(row.ms)) };
}
