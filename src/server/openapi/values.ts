// JSON Schemas for SQL types, as the API writes them and as it reads them.
import type { DeclaredColumn } from '../../formats/schema.ts';
import type { Column } from '../../sql/database.ts';
import { type DataType, isNumeric, isTemporal, parseType } from '../../sql/types.ts';

export interface Schema {
  type?: string | string[];
  enum?: unknown[];
  [keyword: string]: unknown;
}

/** `url` is the text of a parameter. */
type Use = 'output' | 'input' | 'url';

function scalarSchema(type: string, use: Use): Schema {
  if (type === 'BOOLEAN') return { type: 'boolean' };
  if (isNumeric(type)) {
    const json = /INT|BIGNUM/.test(type) ? 'integer' : 'number';
    const [, digits = '0'] = /^DECIMAL\((\d+)/.exec(type) ?? [];
    const long = /BIG|HUGE/.test(type) || Number(digits) > 15;
    return { type: long || (use !== 'output' && digits !== '0') ? [json, 'string'] : json };
  }
  if (isTemporal(type) && use === 'input') return { type: ['string', 'number'] };
  if (isTemporal(type)) return { type: 'string', format: type === 'DATE' ? 'date' : 'date-time' };
  if (type.startsWith('ENUM(')) {
    const labels = [...type.matchAll(/'((?:[^']|'')*)'/g)].map(([, label = '']) => label.replaceAll("''", "'"));
    return { type: 'string', enum: labels };
  }
  return use !== 'url' && /^(JSON|VARIANT|UNION|TUPLE|STRUCT)\b/.test(type) ? {} : { type: 'string' };
}

function schemaOf(type: DataType, use: Use): Schema {
  if (type.kind === 'scalar') return scalarSchema(type.name, use);
  if (use === 'url') return { type: 'string' };
  const inner = (part: DataType): Schema => nullable(schemaOf(part, use));
  if (type.kind === 'list') return { type: 'array', items: inner(type.element) };
  if (type.kind === 'map') return { type: 'object', additionalProperties: inner(type.value) };
  return {
    type: 'object',
    properties: Object.fromEntries(type.fields.map((field) => [field.name, inner(field.type)])),
    ...(use === 'output' && { required: type.fields.map(({ name }) => name) }),
  };
}

function nullable(schema: Schema): Schema {
  if (!schema.type) return schema;
  return { ...schema, type: [schema.type, 'null'].flat(), ...(schema.enum && { enum: [...schema.enum, null] }) };
}

export function parameterSchema(type: string): Schema {
  return schemaOf(parseType(type), 'url');
}

/** Any column may be NULL, since rows from before a NOT NULL column lack it. None is required, for `columns` picks some. */
export function rowSchema(columns: Column[]): Schema {
  const fields = columns.map(({ name, type }) => [
    name,
    { ...nullable(schemaOf(parseType(type), 'output')), description: type },
  ]);
  return { type: 'object', properties: Object.fromEntries(fields) };
}

export function inputSchema(declared: DeclaredColumn[]): Schema {
  const columns = declared.filter(({ generated }) => !generated);
  const required = columns.filter((column) => column.notNull && column.default === undefined).map(({ name }) => name);
  const fields = columns.map(({ name, type, notNull }) => {
    const schema = schemaOf(parseType(type), 'input');
    return [name, { ...(notNull ? schema : nullable(schema)), description: type }];
  });
  return { type: 'object', properties: Object.fromEntries(fields), ...(required.length > 0 && { required }) };
}
