// Which series the reader has picked in a legend.
import type { Key } from './canvas/figure.ts';
import { restColor } from './palette.ts';

/** The name of the rest changes with their number. No other name is empty. */
export function idOf({ name, color }: Key): string {
  return color === restColor ? '' : name;
}

/** Those that are picked, or all if none is. */
export function visible<Series extends Key>(all: Series[], picked: ReadonlySet<string>): Series[] {
  const kept = all.filter((series) => picked.has(idOf(series)));
  return kept.length > 0 ? kept : all;
}

/** A click shows one series alone, and another brings the others back. `adding` switches that one only. */
export function afterClick(key: Key, keys: Key[], picked: ReadonlySet<string>, adding: boolean): Set<string> {
  const shown = visible(keys, picked);
  const others = shown.filter((other) => other !== key);
  const switched = shown.includes(key) ? others : [...shown, key];
  const next = adding || others.length === 0 ? switched : [key];
  return new Set(next.length === keys.length ? [] : next.map(idOf));
}
