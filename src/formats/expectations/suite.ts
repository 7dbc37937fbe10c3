// Compiles a Great Expectations suite to SQL.
import { FreshetError } from '../../error.ts';
import { literal, literalList } from '../../sql/quote.ts';
import type { Reader } from '../readers/reader.ts';
import { quoted } from '../rules.ts';
import type { RowSchema } from '../schema.ts';
import { batchRules } from './batch-rules.ts';
import { Operands } from './operands.ts';
import { type Expectation, parseSuite } from './parse.ts';
import { rowRules } from './row-rules.ts';
import type { BatchRule, RowRule } from './rule.ts';

type Fault = [condition: string, reason: string];

export interface Suite {
  /** What rejects a row by itself. */
  rowFaults: Fault[];
  /** Columns that are kept with each row, for `marks` and `batchFaults`. */
  notes: { name: string; sql(reader: Reader): string }[];
  /** Columns that are computed over a batch, which is then the relation `__batch`. */
  marks: string[];
  /** What rejects a row of `__batch`. */
  batchFaults: Fault[];
  /** It reads the names of all fields, declared or not. */
  needsNames: boolean;
  /** It reads how numbers and times are spelled. */
  needsText: boolean;
  /** An expectation that an empty batch breaks. */
  needsRows?: string;
  /** Each expectation that was compiled, with its condition over a batch's columns. */
  compiled: { name: string; condition: string; needsBatch: boolean }[];
  /** Why the others were not. */
  refusals: string[];
}

const definitions = new Map(Object.entries({ ...rowRules, ...batchRules }));

export function compileSuite(schema: RowSchema): Suite {
  const suite: Suite = {
    rowFaults: [],
    notes: [],
    marks: [],
    batchFaults: [],
    needsNames: false,
    needsText: false,
    compiled: [],
    refusals: [],
  };
  if (schema.suite === undefined) return suite;
  const expectations = parseSuite(schema.suite);
  if (!expectations)
    suite.refusals.push('the file is not a Great Expectations suite: it has no list of "expectations"');
  const operands = new Operands(schema);
  for (const expectation of expectations ?? []) {
    try {
      add(suite, expectation, operands);
    } catch (error) {
      if (!(error instanceof FreshetError)) throw error;
      suite.refusals.push(`${expectation.name} is refused: ${error.message}`);
    }
  }
  if (suite.needsNames) {
    suite.notes.push({ name: '__names', sql: ({ names, fields }) => names ?? literalList([...fields.keys()]) });
  }
  return { ...suite, needsText: operands.spelled };
}

/** Whether a row's fate can depend on the other rows of its batch. */
export function judgesBatches(schema: RowSchema): boolean {
  return schema.options.on_violation === 'reject_batch' || compileSuite(schema).batchFaults.length > 0;
}

function add(suite: Suite, expectation: Expectation, operands: Operands): void {
  const { name } = expectation;
  const definition = definitions.get(name.toLowerCase());
  if (!definition) throw new FreshetError('invalid', 'it is not supported');
  const args = expectation.arguments();
  const rule = definition(args, operands);
  if (!rule) return;
  const { column, ...shown } = args;
  const terms = JSON.stringify('names' in rule ? args : shown);
  const title = terms === '{}' ? name : `${name} ${terms.length > 200 ? `${terms.slice(0, 200)}...` : terms}`;
  const before = suite.batchFaults.length;
  const condition = 'observed' in rule ? addBatchRule(suite, title, rule) : addRowRule(suite, title, rule);
  suite.compiled.push({ name, condition, needsBatch: suite.batchFaults.length > before });
}

function addBatchRule(suite: Suite, title: string, { what, observed, holds, names, failsEmpty }: BatchRule): string {
  const broken = `NOT coalesce(${holds('__observed')}, false)`;
  const reason = `${literal(`its batch fails ${title}: ${what} is `)} || coalesce(left(__observed::VARCHAR, 300), 'NULL')`;
  const verdict = `(SELECT CASE WHEN ${broken} THEN ${reason} END FROM (${observed}) AS __one(__observed))`;
  suite.batchFaults.push([`${verdict} IS NOT NULL`, verdict]);
  suite.needsNames ||= names === true;
  if (failsEmpty) suite.needsRows ??= title;
  return verdict;
}

function addRowRule(suite: Suite, title: string, { about, considered, holds, mostly, window }: RowRule): string {
  const values = about.map(({ name, value }) => `${literal(`column "${name}" is `)} || ${quoted(value)}`);
  const reason = `${literal(`${title} fails: `)} || concat_ws(', ', ${values.join(', ')})`;
  const broken = `NOT coalesce(${holds}, false)`;
  if (mostly === 1 && !window) {
    suite.rowFaults.push([`(${considered}) AND ${broken}`, reason]);
    return broken;
  }
  const name = `__unexpected${suite.batchFaults.length}`;
  const sql = `CASE WHEN ${considered} THEN ${broken} END`;
  if (window) suite.marks.push(`${sql} AS ${name}`);
  else suite.notes.push({ name, sql: () => sql });
  const share = `(SELECT count(*) FILTER (NOT ${name}) / count(${name}) FROM __batch)`;
  suite.batchFaults.push([`${name} AND ${share} < ${mostly}::DOUBLE`, reason]);
  return broken;
}
