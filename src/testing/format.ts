// The shape of a test file.
import { z } from 'zod';
import { duration } from '../duration.ts';
import { formatOptions } from '../formats/options.ts';

const name = z.string().min(1);
const asText = z.union([z.string(), z.number(), z.boolean()], 'expected text or a number').transform(String);
const instant = z.iso
  .datetime({ offset: true, error: 'expected a time with its zone, such as 2026-01-01T00:00:00Z' })
  .transform(Date.parse);
const row = z.union([z.record(z.string(), z.unknown()), z.array(z.unknown())], 'expected a row, such as {name: wren}');
const rows = z.array(row);
const parameters = z.record(z.string(), asText).optional();
const receipt = z.strictObject({ accepted: z.int().optional(), rejected: z.int().optional() }).optional();

/** With `columns`, a row may be a list of values. */
const columns = z.array(name).optional();
/** Part of the message of an error that the step must meet. */
const error = name.optional();
const answer = { columns, rows: rows.optional(), ordered: z.boolean().optional(), error };

/** Each kind of step, by the key that starts it. */
export const stepSchemas = {
  push: z.strictObject({
    push: name,
    columns,
    rows: rows.optional(),
    text: z.string().optional(),
    format: formatOptions.shape.format,
    receipt,
    error,
  }),
  advance: z.strictObject({ advance: duration }),
  now: z.strictObject({ now: instant }),
  expect: z.strictObject({ expect: name, parameters, ...answer }),
  query: z.strictObject({ query: name, ...answer }),
  rejects: z.strictObject({ rejects: name, columns, rows }),
  subscribe: z.strictObject({ subscribe: name, parameters }),
  changes: z.strictObject({ changes: name, columns, upsert: rows.default([]), remove: rows.default([]) }),
  delete: z.strictObject({ delete: name, where: name, error }),
  retry: z.strictObject({ retry: name, receipt, error }),
  edit: z.strictObject({
    edit: z.union(
      [name, z.strictObject({ add: name }), z.strictObject({ replace: name, with: z.string() })],
      'expected the whole SQL, {add: SQL} or {replace: TEXT, with: TEXT}',
    ),
    error,
  }),
  restart: z.strictObject({ restart: z.literal(true) }),
  rebuild: z.strictObject({ rebuild: z.literal(true) }),
  verify: z.strictObject({ verify: z.literal(true) }),
};

export type Verb = keyof typeof stepSchemas;
export type Step = { [V in Verb]: { verb: V } & z.output<(typeof stepSchemas)[V]> }[Verb];
export type StepOf<V extends Verb> = Extract<Step, { verb: V }>;
export type Row = Record<string, unknown>;
export type WrittenRow = z.output<typeof row>;

/** A file's settings hold for each test that does not give its own. */
const settings = {
  sql: name.optional(),
  now: instant.optional(),
  env: z.record(z.string(), asText).optional(),
};

export const testSchema = z.strictObject({ name: name.optional(), ...settings, steps: z.array(z.unknown()).min(1) });
export const suiteSchema = z.strictObject({ ...settings, tests: z.array(z.unknown()).min(1) });

export function rowsOf(written: WrittenRow[], names: string[] = []): Row[] {
  return written.map((values) =>
    Array.isArray(values) ? Object.fromEntries(names.map((column, at) => [column, values[at]])) : values,
  );
}
