import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { z } from 'zod';
import type { SourceSpec } from '../connectors/source.ts';
import { sourceConnector, sourceConnectors, sourceSpec } from '../connectors/sources.ts';
import { duration } from '../duration.ts';
import { FreshetError, messageOf } from '../error.ts';
import { checkSchema } from '../formats/check.ts';
import { formatOptions } from '../formats/options.ts';
import type { RowSchema } from '../formats/schema.ts';
import { readBody } from './body.ts';
import type { Context } from './context.ts';
import { textOf } from './diagnostic.ts';
import { foreignConnectors } from './foreign.ts';
import { mistake } from './mistakes.ts';
import type { InputDefinition } from './model.ts';
import { Options } from './options.ts';
import type { Statement } from './statements.ts';
import { outermost } from './tokens.ts';

export const retentionOption = z.object({
  retention: duration.optional().describe('How long rows are kept. The default is forever.'),
});

/** The format options that hold free text. The others choose among Freshet's own words, which tell no secret. */
const storedAsText = ['records', 'time_format', 'null_values'];

/** Reads the rest of CREATE STREAM or CREATE TABLE. */
export async function readInput(statement: Statement, context: Context): Promise<InputDefinition | undefined> {
  const { name, span, cursor } = statement;
  const { mistakes, secrets } = context;
  const kind = statement.kind as InputDefinition['kind'];
  const as = outermost(statement.tokens).find((token) => token.upper === 'AS' && token.start >= span.end);
  if (as) throw mistake(as, `a ${kind} takes its rows from outside`, `write CREATE VIEW ${name} AS SELECT ...`);
  const items = cursor.list();
  const body = await mistakes.attempt(() => readBody(statement, items, context));
  const keyless = kind === 'table' && body?.primaryKey.length === 0;
  if (keyless) {
    const hint = 'mark the column that identifies a row, or write CREATE STREAM for rows that are only added';
    mistakes.add(span, `the table "${name}" needs a PRIMARY KEY`, hint);
  }

  const options = await Options.read(statement, secrets, mistakes);
  await mistakes.attempt(() => cursor.end('WITH (...) or ";"'));
  const retentionMs = kind === 'stream' ? options.take(retentionOption)?.retention : undefined;
  const reading = await takeReading(options, context);
  const source = takeSource(options, kind, context);
  if (!body) return undefined;

  const { columns, checks, ...keys } = body;
  const schema: RowSchema = { columns, checks, ...reading };
  const endless = source?.connector === 'gelf';
  for (const { option, message, hint } of await checkSchema(context.scratch.connection, schema, endless)) {
    options.note(options.spanOf(option), message, hint ?? describe(option));
  }
  // The planner cannot keep a table that has no key.
  if (keyless) return undefined;
  return { kind, name, span, schema, ...keys, ...(retentionMs ? { retentionMs } : {}), ...(source ? { source } : {}) };
}

function describe(option: string | undefined): string | undefined {
  return Object.entries(formatOptions.shape).find(([name]) => name === option)?.[1].description;
}

async function takeReading(options: Options, context: Context): Promise<Pick<RowSchema, 'options' | 'suite'>> {
  // The suite's path may come from the environment, and its contents are all that matters.
  const { expectations, ...reading } = options.take(formatOptions) ?? {};
  for (const name of storedAsText.filter((option) => options.has(option))) {
    if (!/(?<!\$)\$\{/.test(textOf(options.spanOf(name)))) continue;
    const hint = 'write the value itself: the data directory stores it, and never holds a value from the environment';
    options.note(options.spanOf(name), `"${name}" cannot read the environment`, hint);
    return { options: {} };
  }
  if (expectations === undefined) return { options: reading };
  try {
    const bytes = await readFile(resolve(context.directory, expectations));
    return { options: reading, suite: JSON.parse(new TextDecoder().decode(bytes)) };
  } catch (error) {
    const reason = (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'there is no such file' : messageOf(error);
    const hint = "name a Great Expectations suite in JSON, by its path from the project's folder";
    options.note(options.spanOf('expectations'), `cannot read '${expectations}': ${reason}`, hint);
    return { options: reading };
  }
}

function takeSource(options: Options, kind: InputDefinition['kind'], { connectors }: Context): SourceSpec | undefined {
  const connector = options.connector(Object.keys(sourceConnectors), foreignConnectors.source);
  const schema = connector ? sourceConnector(connector).options : undefined;
  // `mirror` decides what the table holds.
  const values = schema && ((!connectors && options.waive(schema, ['mirror'])) || options.take(schema));
  options.finish(connector !== undefined || !options.has('connector'), (name) => {
    if (name === 'retention') return 'a table keeps the current row of each key; only streams and views take retention';
    const owner = Object.keys(sourceConnectors).find((other) =>
      Object.hasOwn(sourceConnector(other).options.shape, name),
    );
    return owner && `it belongs with connector = '${owner}'`;
  });
  if (!connector || !values) return undefined;
  try {
    return sourceSpec(connector, values, kind);
  } catch (error) {
    if (!(error instanceof FreshetError)) throw error;
    options.note(options.spanOf(options.has('mirror') ? 'mirror' : 'connector'), error.message, error.hint);
    return undefined;
  }
}
