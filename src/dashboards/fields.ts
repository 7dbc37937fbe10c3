import type { Column } from '../sql/database.ts';
import { isNumeric } from '../sql/types.ts';
import type { Field, Unit } from './model.ts';
import { columnHeading, heading, unitOf, wordsOf } from './names.ts';

/** What a column's SQL says about it. What it leaves open is guessed from the name. */
export interface Traits {
  additive?: boolean;
  distinct?: boolean;
  unit?: Unit;
  geohash?: boolean;
}

export function fieldOf(column: Column, traits: Traits = {}): Field {
  const { name, type } = column;
  if (!isNumeric(type)) return { name, type, label: heading(name), additive: false };
  const additive = traits.additive ?? soundsAdditive(column);
  return {
    name,
    type,
    label: columnHeading(name),
    unit: unitOf(name) ?? traits.unit,
    additive,
    distinct: traits.distinct,
  };
}

/** A number that says how much, unlike an id, a code, a part of a date or a coordinate. */
export function isQuantity({ name, type }: Column): boolean {
  const label = /^(id|code|status|port|year|month|weekday|hour|zip|rank|rn|lat|latitude|lon|lng|longitude)$/;
  const words = wordsOf(name);
  const aggregate = /^(count|sum|total|n|num)$/.test(words[0] ?? '') || words.includes('per');
  return isNumeric(type) && (aggregate || !label.test(words.at(-1) ?? ''));
}

function soundsAdditive(column: Column): boolean {
  const statistic =
    /^(avg|average|mean|median|min|max|peak|lowest|highest|first|last|latest|rate|ratio|pct|percent|quantile|p\d+)$/;
  const words = wordsOf(column.name);
  if (!isQuantity(column) || words.some((word) => statistic.test(word))) return false;
  return /INT|BIGNUM/.test(column.type) || words.some((word) => /^(sum|total|count|revenue)$/.test(word));
}

/** They can share an axis. */
export function areAlike(a: Field, b: Field): boolean {
  return a.additive === b.additive && JSON.stringify(a.unit) === JSON.stringify(b.unit);
}
