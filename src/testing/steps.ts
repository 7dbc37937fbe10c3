import type { Freshet, RelationInfo, Result } from '../api.ts';
import { FreshetError, messageOf } from '../error.ts';
import type { Receipt } from '../formats/batch.ts';
import { literal } from '../sql/quote.ts';
import { diffRows } from './diff.ts';
import { type Row, rowsOf, type Step, type StepOf } from './format.ts';
import type { Stage } from './stage.ts';

export interface Failure {
  message: string;
  /** Lines that explain it, such as a diff. */
  detail?: string;
}

type Rows = Pick<Result, 'columns' | 'rows'>;

/** Runs a step, then all the work that it makes due. */
export async function runStep(step: Step, stage: Stage): Promise<Failure | undefined> {
  const expected = 'error' in step ? step.error : undefined;
  try {
    const failure = await perform(step, stage);
    await stage.freshet.settle();
    return expected === undefined ? failure : { message: `expected an error with "${expected}", but there was none` };
  } catch (error) {
    const detail = explain(error);
    if (expected === undefined) return { message: 'the step failed', detail };
    if (error instanceof FreshetError && detail.includes(expected)) return undefined;
    return { message: `expected an error with "${expected}", but met another`, detail };
  }
}

export function explain(error: unknown): string {
  return error instanceof FreshetError && error.hint ? `${error.message}\nhint: ${error.hint}` : messageOf(error);
}

async function perform(step: Step, stage: Stage): Promise<Failure | undefined> {
  const { freshet, clock } = stage;
  switch (step.verb) {
    case 'push':
      return checkReceipt(await push(step, freshet), step.receipt);
    case 'retry':
      return checkReceipt(await freshet.retry(step.retry), step.receipt ?? {});
    case 'expect':
      return checkRows(`the rows of "${step.expect}"`, await readAll(step, freshet), step);
    case 'query':
      return checkRows("the query's rows", await freshet.query(step.query), step);
    case 'rejects':
      return checkRows(`the rejects of "${step.rejects}"`, await readRejects(step.rejects, freshet), step);
    case 'changes':
      return checkChanges(step, stage);
    case 'verify':
      return verify(freshet);
    case 'advance':
      clock.advance(step.advance);
      break;
    case 'now':
      clock.set(step.now);
      break;
    case 'subscribe':
      await stage.subscribe(step.subscribe, step.parameters);
      break;
    case 'delete':
      await freshet.delete(step.delete, step.where);
      break;
    case 'edit':
      await stage.edit(step.edit);
      break;
    case 'restart':
      await stage.restart();
      break;
    case 'rebuild':
      await freshet.rebuild();
  }
  return undefined;
}

function inputNamed(name: string, freshet: Freshet): RelationInfo | undefined {
  return freshet
    .describe()
    .relations.find((relation) => relation.counts && relation.name.toLowerCase() === name.toLowerCase());
}

function push(step: StepOf<'push'>, freshet: Freshet): Promise<Receipt> {
  if (step.rows) return freshet.push(step.push, rowsOf(step.rows, step.columns));
  const format = step.format ?? inputNamed(step.push, freshet)?.format ?? 'json';
  return freshet.push(step.push, { bytes: Buffer.from(step.text ?? ''), format, origin: 'test' });
}

/** Unless a test says otherwise, a reject fails it: the cause is then plain, and not a missing row further on. */
function checkReceipt(receipt: Receipt, expected: Partial<Receipt> = { rejected: 0 }): Failure | undefined {
  const wrong = (['accepted', 'rejected'] as const).find(
    (count) => (expected[count] ?? receipt[count]) !== receipt[count],
  );
  if (!wrong) return undefined;
  return {
    message: `expected ${expected[wrong]} ${wrong}, but ${receipt.accepted} were accepted and ${receipt.rejected} rejected`,
    detail: receipt.errors.map(({ origin, reason }) => `${origin}: ${reason}`).join('\n'),
  };
}

async function readAll({ expect, parameters }: StepOf<'expect'>, freshet: Freshet): Promise<Rows> {
  const pages = [await freshet.read(expect, { parameters })];
  for (let after = pages[0]?.next; after; after = pages.at(-1)?.next) {
    pages.push(await freshet.read(expect, { parameters, after }));
  }
  return { columns: (pages[0] as Result).columns, rows: pages.flatMap((page) => page.rows) };
}

function readRejects(name: string, freshet: Freshet): Promise<Rows> {
  const input = inputNamed(name, freshet);
  if (!input) throw new FreshetError('not_found', `There is no stream or table "${name}"`);
  return freshet.query(`FROM freshet.rejects WHERE stream = ${literal(input.name)}`);
}

function checkRows(
  what: string,
  actual: Rows,
  expected: Pick<StepOf<'expect'>, 'rows' | 'columns' | 'ordered'>,
): Failure | undefined {
  const detail = diffRows(rowsOf(expected.rows ?? [], expected.columns), actual.rows, actual.columns, expected.ordered);
  return detail === undefined ? undefined : { message: `${what} differ`, detail };
}

function checkChanges(step: StepOf<'changes'>, stage: Stage): Failure | undefined {
  const subscriber = stage.subscribers.get(step.changes);
  if (!subscriber) return { message: `no earlier step subscribes to "${step.changes}"` };
  if (subscriber.error) return { message: `the subscription to "${step.changes}" failed`, detail: subscriber.error };
  const { upsert, remove } = subscriber.takeChanges();
  const check = (what: string, rows: Row[], expected: typeof step.upsert): Failure | undefined =>
    checkRows(`the ${what} of "${step.changes}"`, { columns: subscriber.columns, rows }, { ...step, rows: expected });
  return check('upserts', upsert, step.upsert) ?? check('removals', remove, step.remove);
}

async function verify(freshet: Freshet): Promise<Failure | undefined> {
  const wrong = (await freshet.verify()).filter(({ missing, extra, error }) => missing > 0 || extra > 0 || error);
  if (wrong.length === 0) return undefined;
  const lines = wrong.map(
    ({ view, missing, extra, error }) => `${view}: ${error ?? `${missing} missing, ${extra} extra`}`,
  );
  return { message: 'views differ from their SQL over history', detail: lines.join('\n') };
}
