// The operations on a project's own streams, tables, views and queries.
import { z } from 'zod';
import type { RelationInfo } from '../../api.ts';
import type { RowSchema } from '../../formats/schema.ts';
import { isTemporal } from '../../sql/types.ts';
import { plainTextFormat } from '../ingest.ts';
import { CURSOR, MAX_LIMIT, PAGE_ROWS, summary, type UrlOption } from '../read-options.ts';
import { answer, content, contentEncoding, listOf, objectOf, problems, ref, text } from './parts.ts';
import { parameterSchema, type Schema } from './values.ts';

/** `id` is a name for it that is safe in code. Its row is the schema `${id}Row`. */
export function readOperation(relation: RelationInfo, id: string): object {
  const { name, kind, columns, parameters = [], sql } = relation;
  const taken = parameters.map((parameter) => parameter.name.toLowerCase());
  const next = { ...text, description: 'The link to the next page, if there is one.' };
  const page = objectOf({ columns: listOf(ref('Column')), rows: listOf(ref(`${id}Row`)) }, { next });
  return {
    operationId: `read${id}`,
    tags: [kind === 'query' ? 'queries' : 'views'],
    summary: `${kind === 'query' ? 'Run' : 'Read'} the ${kind} ${name}`,
    description: sql && `~~~sql\n${sql}\n~~~`,
    parameters: [
      ...parameters.map(({ name, type, required }) => ({
        name,
        required,
        description: type,
        schema: parameterSchema(type),
      })),
      ...Object.entries(optionsOf(relation)).map(([option, rest]) => ({
        name: taken.includes(option) ? `_${option}` : option,
        ...rest,
      })),
      ...columns.map(({ name, type }) => ({ name: `where.${name}`, schema: parameterSchema(type) })),
      { name: CURSOR, description: 'Where the page before ended. It is part of its `next` link.', schema: text },
    ].map((parameter) => ({ in: 'query', ...parameter })),
    responses: {
      200: {
        description: 'A page of rows. With `Accept: text/event-stream`, the events `snapshot`, `change` and `error`.',
        content: content({ 'application/json': page, 'text/event-stream': text }),
      },
      ...problems(400, 404, 410, 413),
    },
  };
}

function optionsOf({ columns }: RelationInfo): Record<UrlOption, object> {
  const names = columns.map(({ name }) => name);
  const times = columns.filter(({ type }) => isTemporal(type)).map(({ name }) => name);
  const rows: Schema = { type: 'integer', minimum: 1, maximum: MAX_LIMIT };
  const time: Schema = { ...text, format: 'date-time' };
  const some = (choices: string[]): object => ({
    explode: false,
    schema: { ...listOf({ ...text, enum: choices }), minItems: 1 },
  });
  const { $schema: _, ...summaries } = z.toJSONSchema(summary);
  return {
    limit: { description: `Rows in a page: ${PAGE_ROWS} unless it is given.`, schema: rows },
    top: { description: 'In place of `limit`: only so many rows, and no `next`.', schema: rows },
    order: {
      description: 'A leading `-` means descending, and `_id` is the order of arrival.',
      ...some([...names, '_id'].flatMap((name) => [name, `-${name}`])),
    },
    columns: { description: 'Only these columns, and those of the key.', ...some(names) },
    search: { description: 'Only rows that hold each of these words.', schema: text },
    time: {
      description: 'The column that `since`, `until` and `last` limit.',
      schema: { ...text, ...(times.length > 0 && { enum: times }) },
    },
    since: { description: 'The start of a range, which is included.', schema: time },
    until: { description: 'The end of a range, which is not included.', schema: time },
    last: { description: 'In place of `since`: a duration such as `15m`, back from the present.', schema: text },
    summary: {
      description: 'Fewer rows that stand for many. Most kinds have columns of their own.',
      content: content({ 'application/json': summaries as Schema }),
    },
  };
}

/** Its row is the schema `${id}Input`. */
export function writeOperation({ name, kind }: RelationInfo, schema: RowSchema, id: string): object {
  const plain = plainTextFormat(schema);
  return {
    operationId: `write${id}`,
    tags: ['streams'],
    summary: `Add rows to the ${kind} ${name}`,
    description: 'The answer comes once the rows are on disk. A bad row is a reject, and does not fail the request.',
    parameters: [
      {
        name: 'Idempotency-Key',
        in: 'header',
        description: 'For 24 hours, a repeat with the same key and body adds nothing and gets the first answer.',
        schema: { ...text, minLength: 1, maxLength: 255 },
      },
      contentEncoding,
    ],
    requestBody: {
      required: true,
      content: content({
        'application/json': listOf(ref(`${id}Input`)),
        'application/x-ndjson': { ...text, description: 'One object on each line.' },
        'text/csv': text,
        'application/vnd.apache.parquet': { ...text, format: 'binary' },
        ...(plain && { 'text/plain': { ...text, description: `In the format ${plain}.` } }),
      }),
    },
    responses: { 200: answer('The rows are stored.', ref('Receipt')), ...problems(400, 404, 413, 415, 422, 429) },
  };
}
