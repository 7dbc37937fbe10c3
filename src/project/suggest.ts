import { closest, distance } from 'fastest-levenshtein';

/** A hint for a name that is none of `known`: the one that was likely meant, or else all of them. */
export function suggest(name: string, known: readonly string[]): string {
  if (known.length === 0) return 'remove it';
  const lower = known.map((candidate) => candidate.toLowerCase());
  const typed = name.toLowerCase();
  const nearest = closest(typed, lower);
  // Two edits turn any short name into any other.
  const slips = typed.length < 3 ? 1 : Math.max(2, typed.length / 3);
  if (distance(typed, nearest) > slips) return `use one of: ${known.join(', ')}`;
  return `did you mean "${known[lower.indexOf(nearest)]}"?`;
}
