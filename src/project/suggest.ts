import { closest, distance } from 'fastest-levenshtein';

/** A hint for a name that is none of `known`: the one that was likely meant, or else all of them. */
export function suggest(name: string, known: readonly string[]): string {
  if (known.length === 0) return 'remove it';
  const lower = known.map((candidate) => candidate.toLowerCase());
  const typed = name.toLowerCase();
  const nearest = closest(typed, lower);
  if (distance(typed, nearest) > Math.max(2, typed.length / 3)) return `use one of: ${known.join(', ')}`;
  return `did you mean "${known[lower.indexOf(nearest)]}"?`;
}
