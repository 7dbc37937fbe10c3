import type { Range } from './feed.ts';

export const everything: Range = { from: -Infinity, to: Infinity };

export function after(at: number): Range {
  return { from: at + 1, to: Infinity };
}

export function through(at: number): Range {
  return { from: -Infinity, to: at };
}

/** Undefined stands for the empty range, here and below. */
export function overlap(...ranges: (Range | undefined)[]): Range | undefined {
  const from = Math.max(...ranges.map((range) => range?.from ?? Infinity));
  const to = Math.min(...ranges.map((range) => range?.to ?? -Infinity));
  return from <= to && from < Infinity && to > -Infinity ? { from, to } : undefined;
}

export function hull(a: Range | undefined, b: Range | undefined): Range | undefined {
  return a && b ? { from: Math.min(a.from, b.from), to: Math.max(a.to, b.to) } : (a ?? b);
}

/** SQL for whether `_at` is in the range. */
export function within({ from, to }: Range): string {
  if (from === Infinity || to === -Infinity) return 'false';
  return [from > -Infinity ? `_at >= ${from}` : 'true', to < Infinity ? `_at <= ${to}` : 'true'].join(' AND ');
}
