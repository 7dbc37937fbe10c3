// DuckDB's complaints are about SQL that Freshet has printed and wrapped. Users need them about what they wrote.
import { basename } from 'node:path';
import { FreshetError, messageOf, type Position } from '../../error.ts';
import type { Span } from '../../project/diagnostic.ts';
import { diagnosticFromDuckDB } from '../../project/engine-error.ts';
import { type Expression, objectsIn, signature } from '../../sql/ast.ts';
import { unglobbed } from '../../sql/quote.ts';
import { positionOf, type Syntax } from '../../sql/syntax.ts';
import { outOfMemory } from './limits.ts';
import type { Question } from './protocol.ts';

const maxMessageLength = 1000;
const notUsersFault = /^(INTERNAL|FATAL|IO)$/i;
const aboutValues = /^(Conversion|Out of Range)$/;

interface Report {
  exception_type: string;
  exception_message: string;
  position?: string;
}

/** Notes on an error of `work` the statement that its position is in. */
export function during<T>(statement: string, work: () => Promise<T>): Promise<T> {
  return work().catch((error: Error) => Promise.reject(Object.assign(error, { statement })));
}

/** The error as users get it. `paths` are kept from them. */
export async function explained(
  error: unknown,
  { sql, limits }: Question,
  syntax: Syntax,
  paths: string[],
): Promise<FreshetError> {
  const whole: Span = { file: 'SQL', source: sql, start: 0, end: sql.length };
  const placed = (text: string, offset: number | undefined, fallbackHint: string | undefined): FreshetError => {
    const { message, hint, span } = diagnosticFromDuckDB(shortened(text), whole, offset, fallbackHint);
    return new FreshetError('invalid', message, { hint, position: span === whole ? undefined : positionIn(span) });
  };
  if (error instanceof FreshetError) {
    const theirs = error.fault === 'invalid' || error.fault === 'not_found';
    return theirs ? placed(error.message, positionOf(error), error.hint) : error;
  }
  const report = reportIn(messageOf(error));
  if (report.exception_type === 'Out of Memory') return outOfMemory(limits);
  const text = paths.reduce(
    (rest, path) => rest.replaceAll(path, basename(path)).replaceAll(unglobbed(path), basename(path)),
    report.exception_message,
  );
  // The lines after the first may hold a stack trace.
  if (notUsersFault.test(report.exception_type)) return new FreshetError('failed', shortened(text.split('\n')[0]));
  const { statement = '' } = error as { statement?: string };
  const offset = await writtenOffset(syntax, sql, statement, Number(report.position)).catch(() => undefined);
  const hint = aboutValues.test(report.exception_type) ? 'TRY(...) gives NULL instead of failing.' : undefined;
  return placed(text, offset, hint);
}

function reportIn(message: string): Report {
  const json = /\{"exception_type".*/s.exec(message)?.[0];
  return json ? JSON.parse(json) : { exception_type: 'INTERNAL', exception_message: message };
}

function shortened(text = ''): string {
  return text.length > maxMessageLength ? `${text.slice(0, maxMessageLength)}...` : text;
}

/** Finds the expression at a byte offset of the statement, and gives the offset of its twin in the user's SQL. */
async function writtenOffset(
  syntax: Syntax,
  sql: string,
  statement: string,
  offset: number,
): Promise<number | undefined> {
  const expressionsOf = async (text: string): Promise<Expression[]> =>
    ([...objectsIn(await syntax.parse(text))] as unknown as Expression[]).filter((node) => node.class);
  const [ran, written] = [await expressionsOf(statement), await expressionsOf(sql)];
  for (const culprit of ran.filter(({ query_location }) => query_location === offset)) {
    const wanted = signature(culprit);
    const twins = (nodes: Expression[]): Expression[] =>
      nodes.filter((node) => node.class === culprit.class && signature(node) === wanted);
    const [theirs, ours] = [twins(ran), twins(written)];
    const twin = ours[theirs.length === ours.length ? theirs.indexOf(culprit) : 0];
    // A cast stands at its `::`, and its operand says more.
    const place = (twin?.class === 'CAST' ? twin.child : twin)?.query_location ?? twin?.query_location;
    if (place !== undefined) return place;
  }
  return undefined;
}

function positionIn(span: Span | undefined): Position | undefined {
  if (!span) return undefined;
  const { source, start, end } = span;
  const lines = source.slice(0, start).split('\n');
  return { line: lines.length, column: (lines.at(-1) as string).length + 1, start, end };
}
