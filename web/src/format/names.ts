export type Unit = 'bytes' | 'percent' | 'seconds' | 'milliseconds';

const suffixes = new Map<string, Unit>([
  ['bytes', 'bytes'],
  ['pct', 'percent'],
  ['percent', 'percent'],
  ['seconds', 'seconds'],
  ['ms', 'milliseconds'],
]);

/** The unit that a column's name ends in, as in `sent_bytes`. */
export function unitOf(name: string): Unit | undefined {
  return suffixes.get(name.slice(name.lastIndexOf('_') + 1).toLowerCase());
}

/** `hits_per_hour` becomes `Hits per hour`. */
export function heading(name: string): string {
  const text = name.replaceAll('_', ' ').trim() || name;
  return text.replace(/^./, (first) => first.toUpperCase()).replace(/\b(id|ip|url)\b/gi, (word) => word.toUpperCase());
}

/** Leaves out a unit, which the values show. */
export function columnHeading(name: string): string {
  // DuckDB's name for count(*).
  if (name === 'count_star()') return 'Count';
  const cut = name.lastIndexOf('_');
  return heading(cut > 0 && unitOf(name) ? name.slice(0, cut) : name);
}
