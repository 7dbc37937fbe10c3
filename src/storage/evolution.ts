// Which edits the stored data allows.
import { isDeepStrictEqual } from 'node:util';
import type { InputSpec } from '../plan/catalog.ts';
import { type DataType, parseType } from '../sql/types.ts';
import { layoutOf } from './history.ts';
import type { FileLayout, InputEntry } from './manifest.ts';

/** The columns whose stored values the declared type could not hold, in words. */
export function narrowedColumns(spec: InputSpec, entry: InputEntry): string[] {
  const used = usedLayouts(entry);
  return spec.schema.columns.flatMap(({ name, type, generated }) => {
    const stored = used.flatMap(({ columns }) =>
      columns.filter((column) => column.name.toLowerCase() === name.toLowerCase()),
    );
    const lost = stored.find(
      (column) => column.generated === generated && !holds(parseType(type), parseType(column.type)),
    );
    return lost ? [`column "${name}" of "${spec.name}" is stored as ${lost.type}, which ${type} cannot hold`] : [];
  });
}

/** Whether stored rows were admitted under another primary key. A stream may give its key up. */
export function changesKey(spec: InputSpec, entry: InputEntry): boolean {
  const { key } = layoutOf(spec);
  return key.length > 0 && usedLayouts(entry).some((layout) => !isDeepStrictEqual(layout.key, key));
}

function usedLayouts({ layouts, files }: InputEntry): FileLayout[] {
  return layouts.filter((_, index) => files.some(({ layout }) => layout === index));
}

/** The digits that each integer type has at most. */
const integerDigits: Record<string, number> = { TINYINT: 3, SMALLINT: 5, INTEGER: 10, BIGINT: 19 };

const widerThan: Record<string, string[]> = {
  FLOAT: ['DOUBLE'],
  DATE: ['TIMESTAMP', 'TIMESTAMP WITH TIME ZONE'],
  TIMESTAMP_S: ['TIMESTAMP_MS', 'TIMESTAMP'],
  TIMESTAMP_MS: ['TIMESTAMP'],
};

function holds(wide: DataType, narrow: DataType): boolean {
  if (wide.kind === 'scalar')
    return wide.name === 'VARCHAR' || (narrow.kind === 'scalar' && holdsScalar(wide.name, narrow.name));
  if (wide.kind === 'list' && narrow.kind === 'list') return holds(wide.element, narrow.element);
  if (wide.kind === 'map' && narrow.kind === 'map')
    return holds(wide.key, narrow.key) && holds(wide.value, narrow.value);
  if (wide.kind !== 'struct' || narrow.kind !== 'struct') return false;
  const pairs = narrow.fields.flatMap(({ name, type }) =>
    wide.fields
      .filter((field) => field.name.toLowerCase() === name.toLowerCase())
      .map((field) => [field.type, type] as const),
  );
  return pairs.length > 0 && pairs.every(([a, b]) => holds(a, b));
}

function holdsScalar(wide: string, narrow: string): boolean {
  if (wide === narrow || widerThan[narrow]?.includes(wide)) return true;
  if (wide.startsWith('ENUM('))
    return narrow.startsWith('ENUM(') && valuesOf(narrow).every((v) => valuesOf(wide).includes(v));
  const [from, to] = [numberOf(narrow), numberOf(wide)];
  if (!from || !to) return !!from && wide === 'DOUBLE';
  return to.digits >= from.digits && to.scale >= from.scale && (to.signed || !from.signed);
}

const valuesOf = (type: string): string[] => type.match(/'(?:[^']|'')*'/g) ?? [];

/** Digits before and after the point. An integer type counts half a digit short, since it cannot fill its first. */
function numberOf(type: string): { digits: number; scale: number; signed: boolean } | undefined {
  const [, precision, scale] = /^DECIMAL\((\d+), ?(\d+)\)$/.exec(type) ?? [];
  if (precision) return { digits: Number(precision) - Number(scale), scale: Number(scale), signed: true };
  const signed = !type.startsWith('U');
  const digits = integerDigits[signed ? type : type.slice(1)];
  return digits
    ? { digits: digits - (signed ? 0.5 : 0.25) + (type === 'UBIGINT' ? 1 : 0), scale: 0, signed }
    : undefined;
}
