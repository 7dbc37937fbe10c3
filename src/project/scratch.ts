import { messageOf } from '../error.ts';
import { type Connection, Database } from '../sql/database.ts';
import { builtinMacros } from '../sql/functions.ts';
import { type Span, textOf } from './diagnostic.ts';
import { diagnosticFromDuckDB } from './engine-error.ts';
import { mistake } from './mistakes.ts';

/** SQL of our own, and stretches of the user's. At least one is the user's. */
export type Pieces = (string | Span)[];

/** An empty database in which DuckDB checks parts of a project, and says where their mistakes are. */
export class Scratch {
  readonly connection: Connection;
  /** Gives its errors as JSON, which holds their position. */
  readonly #locating: Connection;
  readonly #database: Database;

  private constructor(database: Database, connection: Connection, locating: Connection) {
    this.#database = database;
    this.connection = connection;
    this.#locating = locating;
  }

  static async open(): Promise<Scratch> {
    const database = await Database.open();
    const scratch = new Scratch(database, await database.connect(), await database.connect());
    await scratch.#locating.run(
      ['SET errors_as_json = true', 'SET enable_external_access = false', ...builtinMacros].join(';\n'),
    );
    return scratch;
  }

  /** Runs the statement that the pieces make. An error is thrown as a mistake in one of the user's. */
  async rows<Row>(pieces: Pieces, fallbackHint: string): Promise<Row[]> {
    try {
      return await this.#locating.rows<Row>(pieces.map(textOfPiece).join(''));
    } catch (error) {
      throw locate(messageOf(error), pieces, fallbackHint);
    }
  }

  close(): void {
    this.#locating.close();
    this.connection.close();
    this.#database.close();
  }
}

function textOfPiece(piece: string | Span): string {
  return typeof piece === 'string' ? piece : textOf(piece);
}

function locate(report: string, pieces: Pieces, fallbackHint: string): Error {
  const json = /\{"exception_type".*/s.exec(report)?.[0];
  const details: { exception_message: string; position?: string } = json
    ? JSON.parse(json)
    : { exception_message: report };
  const spans = pieces.filter((piece) => typeof piece !== 'string');
  let place: { span: Span; position?: number } = { span: { ...(spans[0] as Span), end: (spans.at(-1) as Span).end } };
  let remaining = Number(details.position);
  for (const piece of pieces) {
    const length = Buffer.byteLength(textOfPiece(piece));
    // A position in our own SQL counts as the end of the user's before it.
    if (typeof piece !== 'string' && remaining >= 0) place = { span: piece, position: Math.min(remaining, length) };
    remaining -= length;
  }
  const { span, message, hint } = diagnosticFromDuckDB(
    details.exception_message,
    place.span,
    place.position,
    fallbackHint,
  );
  return mistake(span as Span, message, hint);
}
