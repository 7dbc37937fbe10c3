import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import type { Batch } from '../../src/formats/batch.ts';
import { Decoder } from '../../src/formats/decoder.ts';
import { frame } from '../../src/formats/frame.ts';
import type { Format, FormatOptions } from '../../src/formats/options.ts';
import type { RowSchema } from '../../src/formats/schema.ts';
import { type Connection, Database } from '../../src/sql/database.ts';
import { jsonObject } from '../../src/sql/json.ts';
import { literal } from '../../src/sql/quote.ts';

const ARRIVED = Date.UTC(2026, 0, 1);

/** Each column is a type, then `!` for NOT NULL, `= sql` for a default or `AS sql` for a generated column. */
export function schemaOf(columns: Record<string, string>, options: FormatOptions = {}, more: Partial<RowSchema> = {}) {
  const declared = Object.entries(columns).map(([name, text]) => {
    const [, type, notNull, fallback, generated] = /^(.*?)(!)?(?: = (.*)| AS (.*))?$/.exec(text);
    const full = type.replaceAll('TIMESTAMPTZ', 'TIMESTAMP WITH TIME ZONE');
    return { name, type: full, notNull: Boolean(notNull), default: fallback, generated };
  });
  return { columns: declared, checks: [], options, ...more } as RowSchema;
}

export function batchOf(format: Format, text: string | Buffer): Batch {
  return { bytes: Buffer.from(text), format, origin: 'input' };
}

/** Frames a file that arrives `step` bytes at a time. */
export function framed(format: Format, file: string | Buffer, schema: RowSchema, step: number): Batch[] {
  const bytes = Buffer.from(file);
  const batches = [];
  let framing;
  for (let offset = 0, end = step; offset < bytes.length;) {
    const atEnd = end > bytes.length + step;
    const result = frame(bytes.subarray(offset, end), { format, schema, origin: 'input', framing, atEnd });
    if (result.batch) batches.push(result.batch);
    framing = result.framing && JSON.parse(JSON.stringify(result.framing));
    offset += result.consumed;
    if (result.consumed === 0 && atEnd) break;
    if (result.consumed === 0) end += step;
  }
  return batches;
}

/** A database for one test file. `read` decodes on one connection and selects on another. */
export function useDecoding(timeZone = 'UTC') {
  const state = {} as { database: Database; connection: Connection; reader: Connection; directory: string };
  beforeAll(async () => {
    state.database = await Database.open({ timeZone });
    state.connection = await state.database.connect();
    state.reader = await state.database.connect();
    state.directory = mkdtempSync(join(tmpdir(), 'formats-'));
  });
  afterAll(() => {
    state.connection.close();
    state.reader.close();
    state.database.close();
    rmSync(state.directory, { recursive: true });
  });

  const open = (schema: RowSchema, smallBytes?: number) =>
    new Decoder(state.connection, schema, state.directory, smallBytes);

  async function take(decoder: Decoder, schema: RowSchema, batches: Batch[]) {
    const decoded = await decoder.decode(batches.map((batch) => ({ batch, arrived: ARRIVED })));
    const rows = await state.reader.rows<{ json: string; _ordinal: bigint }>(
      `SELECT ${jsonObject(schema.columns)} AS json, _ordinal FROM (${decoded.rows})`,
    );
    const rejects = decoded.rejects
      ? await state.reader.rows<{ reason: string; raw: string; origin: string; reading: string }>(
          `SELECT reason, raw, origin, reading FROM (${decoded.rejects})`,
        )
      : [];
    await decoded.release();
    return {
      rows: rows.map(({ json }) => JSON.parse(json)),
      ordinals: rows.map((row) => Number(row._ordinal)),
      rejects,
      outcomes: decoded.outcomes,
    };
  }

  async function read(schema: RowSchema, batches: Batch | Batch[], smallBytes?: number) {
    const decoder = open(schema, smallBytes);
    try {
      return await take(decoder, schema, [batches].flat());
    } finally {
      await decoder.close();
    }
  }

  /** Reads a file as a small batch and as a large one, which must agree, and throws if it is refused. */
  async function file(schema: RowSchema, format: Format, text: string | Buffer) {
    const small = await read(schema, batchOf(format, text), Number.POSITIVE_INFINITY);
    const large = await read(schema, batchOf(format, text), 0);
    const comparable = (result) => ({ ...result, outcomes: result.outcomes.map((one) => one.message ?? one) });
    expect(comparable(large)).toEqual(comparable(small));
    if (small.outcomes[0] instanceof Error) throw small.outcomes[0];
    return { rows: small.rows, rejects: small.rejects.map(({ origin, raw, reason }) => [origin, raw, reason]) };
  }

  async function parquet(select: string) {
    const path = join(state.directory, 'made.parquet');
    await state.reader.run(`COPY (${select}) TO ${literal(path)}`);
    return readFileSync(path);
  }

  return { state, open, take, read, file, parquet };
}
