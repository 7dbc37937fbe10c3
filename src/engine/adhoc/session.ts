// What a sandbox does on request.
import { withRelations } from '../../plan/references.ts';
import { Syntax } from '../../sql/syntax.ts';
import { type Allowlist, allowlistOf } from './allowlist.ts';
import { explained } from './errors.ts';
import { LockedDatabase } from './locked.ts';
import { type Planned, plan } from './planner.ts';
import type { Need, Order, Outline, Question, Requests, Rows } from './protocol.ts';
import { readRows } from './rows.ts';

export class Session implements Requests {
  #outline!: Outline;
  #syntax!: Syntax;
  #allowlist!: Allowlist;
  /** A locked database cannot be given other files, so each query gets its own. The next is opened ahead of time. */
  #spare!: Promise<LockedDatabase>;
  #question: Question | undefined;
  #planned!: Planned;

  get memoryBytes(): number {
    return this.#question?.limits.memoryBytes ?? Infinity;
  }

  async open(outline: Outline): Promise<void> {
    this.#outline = outline;
    this.#spare = LockedDatabase.open(outline);
    const [planning, allowlist] = await Promise.all([
      LockedDatabase.open(outline),
      this.#spare.then(({ connection }) => allowlistOf(connection)),
    ]);
    await planning.lock({ files: [] });
    this.#syntax = new Syntax(planning.connection);
    this.#allowlist = allowlist;
  }

  async plan(question: Question): Promise<Need[]> {
    this.#question = question;
    this.#planned = await plan(question, this.#outline, this.#syntax, this.#allowlist).catch((error) =>
      this.#fail(error, []),
    );
    return this.#planned.needs;
  }

  async run({ selects, files, spill, limit }: Order): Promise<Rows> {
    const { limits } = this.#question as Question;
    const { columns, sql } = this.#planned;
    const database = await this.#spare;
    try {
      await database.lock({ files, spill, memoryBytes: limits.memoryBytes });
      return { columns, ...(await readRows(database.connection, withRelations(sql, selects), columns, limits, limit)) };
    } catch (error) {
      return await this.#fail(error, spill ? [...files, spill.directory] : files);
    } finally {
      // After the reply has left.
      this.#spare = new Promise(setImmediate).then(() => {
        database.close();
        return LockedDatabase.open(this.#outline);
      });
    }
  }

  async #fail(error: unknown, paths: string[]): Promise<never> {
    throw await explained(error, this.#question as Question, this.#syntax, paths);
  }
}
