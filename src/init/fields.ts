import { isObject, type JsonObject } from '../connectors/poll/json.ts';
import { columnsFor } from './names.ts';

/** A field of the records, or of an object inside them. */
export interface Field {
  name: string;
  /** The names that lead to it, its own last. */
  path: string[];
  /** What the records hold there, but for NULL. */
  values: unknown[];
  /** A STRUCT's fields. */
  members?: Field[];
  /** JSON for lists and for objects that vary. Single values are text until they are known better. */
  type: string;
  /** It is text only because a few of its values are not numbers. */
  mixed?: boolean;
}

const struct = { mostMembers: 40, deepest: 3 };

export function fieldsOf(records: JsonObject[], warn: (message: string) => void, above: string[] = []): Field[] {
  const seen = new Map<string, { name: string; values: unknown[] }>();
  for (const record of records) {
    for (const [name, value] of Object.entries(record)) {
      const field = seen.get(name.toLowerCase()) ?? { name, values: [] };
      seen.set(name.toLowerCase(), field);
      if (value !== null && value !== undefined) field.values.push(value);
    }
  }
  const names = [...seen.values()].map(({ name }) => name);
  return columnsFor(names, false, warn).map((name) => {
    const field = { name, path: [...above, name], values: seen.get(name.toLowerCase())?.values ?? [] };
    if (!field.values.some((value) => isObject(value) || Array.isArray(value))) return { ...field, type: 'VARCHAR' };
    const members = membersOf(field.values, field.path);
    return members ? { ...field, members, type: 'STRUCT' } : { ...field, type: 'JSON' };
  });
}

/** An object is a STRUCT if it is much the same in every record, and each of its fields can be declared. */
function membersOf(values: unknown[], path: string[]): Field[] | undefined {
  if (path.length > struct.deepest || !values.every(isObject) || values.some(isGeometry)) return undefined;
  const keys = new Set(values.flatMap(Object.keys));
  const usual = values.reduce((sum, value) => sum + Object.keys(value).length, 0) / values.length;
  if (keys.size === 0 || keys.size > Math.min(struct.mostMembers, 2 * usual)) return undefined;
  const members = fieldsOf(values, () => {}, path);
  return members.length === keys.size ? members : undefined;
}

/** GeoJSON, whose `coordinates` have another shape for each `type`. */
export function isGeometry(value: unknown): value is JsonObject {
  return isObject(value) && typeof value.type === 'string' && Array.isArray(value.coordinates);
}

/** The fields that hold single values or JSON, at any depth. */
export function leavesOf(fields: Field[]): Field[] {
  return fields.flatMap((field) => (field.members ? leavesOf(field.members) : field));
}
