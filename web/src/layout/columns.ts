import type { Column } from '../../../src/sql/database.ts';

const integer = /^(U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|BIGNUM)$/;
const fraction = /^(FLOAT|DOUBLE|DECIMAL\([^)]*\))$/;

export function isNumeric(type: string): boolean {
  return integer.test(type) || fraction.test(type);
}

export function isTemporal(type: string): boolean {
  return /^(DATE|TIMESTAMP[A-Z_ ]*)$/.test(type);
}

function words(name: string): string[] {
  return name
    .replace(/([a-z0-9])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .split(/[^a-z0-9]+/);
}

/** A number that says how much, unlike an id, a code or a coordinate. */
export function isQuantity({ name, type }: Column): boolean {
  const label = /^(id|code|status|port|year|zip|rank|rn|lat|latitude|lon|lng|longitude)$/;
  const parts = words(name);
  const aggregate = /^(count|sum|total|n|num)$/.test(parts[0] ?? '');
  return isNumeric(type) && (aggregate || !label.test(parts.at(-1) ?? ''));
}

/** A count or a sum: it is zero where there are no rows, and it can be stacked. An average is neither. */
export function isAdditive({ name, type }: Column): boolean {
  const statistic =
    /^(avg|average|mean|median|min|max|peak|lowest|highest|first|last|latest|rate|ratio|pct|percent|quantile|p\d+)$/;
  const parts = words(name);
  if (parts.some((word) => statistic.test(word))) return false;
  return integer.test(type) || parts.some((word) => /^(sum|total|count|revenue)$/.test(word));
}
