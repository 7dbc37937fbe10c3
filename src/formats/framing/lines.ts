import { countLines, LF, lineEnd, skipSpace } from './bytes.ts';
import type { Cut, CutLimits, Framing } from './framing.ts';

/** Tells where a record that starts at an offset ends, and whether it holds nothing. */
export interface Scanner {
  end(start: number): number;
  isEmpty(start: number, end: number): boolean;
}

export function lineScanner(bytes: Buffer): Scanner {
  return { end: (start) => lineEnd(bytes, start), isEmpty: (start, end) => skipSpace(bytes, start, end) === end };
}

/** The offset after the whole records that the limits allow. */
export function afterRecords(bytes: Buffer, scanner: Scanner, { atEnd, count }: CutLimits): number {
  let start = 0;
  let taken = 0;
  while (start < bytes.length && taken !== count) {
    const end = scanner.end(start);
    if (end === bytes.length && !atEnd) break;
    if (!scanner.isEmpty(start, end)) taken++;
    start = Math.min(end + 1, bytes.length);
  }
  return count === undefined || taken === count || atEnd ? start : 0;
}

export function afterWholeLines(bytes: Buffer, limits: CutLimits): number {
  if (limits.count !== undefined) return afterRecords(bytes, lineScanner(bytes), limits);
  return limits.atEnd ? bytes.length : bytes.lastIndexOf(LF) + 1;
}

/** Takes the bytes up to `consumed` as they are, and counts their lines. */
export function cutAt(bytes: Buffer, consumed: number, framing: Framing): Cut {
  const records = bytes.subarray(0, consumed);
  const { line = 1, first, ...kept } = framing;
  const stillFirst = first && skipSpace(records, 0) === consumed;
  return {
    records,
    framing: { ...framing, line },
    consumed,
    next: { ...kept, line: line + countLines(records), ...(stillFirst && { first }) },
  };
}
