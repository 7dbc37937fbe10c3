import { rm } from 'node:fs/promises';
import type { Erasure } from '../../api.ts';
import { FreshetError } from '../../error.ts';
import { retryBatches } from '../../formats/rejects.ts';
import { emptyVisibleRows } from '../../plan/catalog.ts';
import { rejectsId, sinkRejectsId } from '../../plan/inputs.ts';
import { compileQuery } from '../../plan/query.ts';
import type { SelectNode } from '../../sql/ast.ts';
import type { Connection } from '../../sql/database.ts';
import { identifier, identifiers } from '../../sql/quote.ts';
import { removeSnapshots } from '../../storage/snapshot.ts';
import { type Core, momentOf } from '../core.ts';
import type { Input } from '../ingest/input.ts';
import { rejectPages } from './rejects.ts';
import { markErased, removeRows } from './rewrite.ts';

/** Takes rows out of history and rejects, and then wipes all that was derived from them or held their bytes. */
export async function erase(core: Core, input: Input, where: string): Promise<Erasure> {
  const { journal, ingest, views, decoders } = core;
  const { connection, store } = journal;
  const { id, spec } = input.plan;
  const condition = await conditionOf(core, input, where);
  const erasure: Erasure = { rows: 0, rejects: 0, unrepaired: [] };
  await ingest.between(async () => {
    const unreadable = await findRejects(core, input, condition);
    if (unreadable > 0) {
      erasure.unrepaired.push(
        `${unreadable} of the rejects of "${spec.name}" cannot be read as rows; erase those that matter from freshet.rejects by their raw text`,
      );
    }
    let doomed = condition;
    if (spec.kind === 'table') {
      // All versions of a key go with its latest one, or an earlier one would take its place.
      const key = identifiers(spec.primaryKey);
      const order = spec.watermark && !spec.mirror ? `${identifier(spec.watermark.column)} DESC, ` : '';
      const latest = `SELECT DISTINCT ON (${key}) * FROM (${input.rows()}) ORDER BY ${order}_seq DESC`;
      await connection.fill(
        '__erased_keys',
        `SELECT ${key} FROM (${latest}) AS ${identifier(spec.name)} WHERE ${condition}`,
      );
      doomed = `(${condition}) OR (${key}) IN (FROM __erased_keys)`;
    }
    await views.exclusive(async () => {
      await journal.commit(async (draft) => {
        erasure.rows = await removeRows(journal, draft, input, doomed);
        erasure.rejects = await removeRows(journal, draft, journal.input(rejectsId), '_seq IN (FROM __erased_rejects)');
        journal.keys.forgetReasons();
        if (erasure.rows > 0) markErased(draft, id);
        if (erasure.rejects > 0) markErased(draft, rejectsId);
      });
      // Also when no row was found: an erasure that a crash cut short may have left them in the state.
      await views.wipe();
      for (const connection of views.graph.connections) await dropTemporaries(connection);
    });
    core.heldPages.clear();
    await dropTemporaries(connection);
    await decoders.clear();
    await returnFreedMemory(connection);
    await rm(store.path('scratch', 'decoders'), { recursive: true, force: true });
    await removeSnapshots(store, 'all');
    await store.sweep();
  });
  for (const [view, { files }] of Object.entries(store.manifest.frozen)) {
    const reads = core.blueprint.catalog.get(view)?.inputs.includes(id) ?? true;
    if (reads && files.some(({ rows }) => rows > 0))
      erasure.unrepaired.push(`the frozen windows of "${view}" cannot be computed again`);
  }
  if (id !== sinkRejectsId && journal.input(sinkRejectsId).entry.files.length > 0) {
    erasure.unrepaired.push(
      'freshet.sink_rejects holds rows that a store refused; erase those that matter by their raw text',
    );
  }
  return erasure;
}

/** They hold the latest changes until the next ones, and would take them to disk when memory runs short. */
async function dropTemporaries(connection: Connection): Promise<void> {
  const tables = await connection.rows<{ name: string }>(
    'SELECT table_name AS name FROM duckdb_tables() WHERE temporary',
  );
  for (const { name } of tables) await connection.run(`DROP TABLE temp.${identifier(name)}`);
}

/** DuckDB writes the unused part of a block as it finds it in memory. Setting its limit has it give freed pages back. */
async function returnFreedMemory(connection: Connection): Promise<void> {
  await connection.run("SET memory_limit = current_setting('memory_limit')");
}

/** The condition as SQL that is known to be one expression over the relation's own columns. */
async function conditionOf(core: Core, { plan }: Input, where: string): Promise<string> {
  const { blueprint } = core;
  const { syntax } = blueprint;
  const written = (await syntax.parse(`SELECT 1 WHERE ${where}`)) as SelectNode;
  const bare =
    written.type === 'SELECT_NODE' &&
    (await syntax.print({ ...written, where_clause: null } as SelectNode)) === 'SELECT 1';
  const { sql, references } = await compileQuery(written, new Map(), momentOf(core), blueprint);
  if (!bare || references.length > 0)
    throw new FreshetError('invalid', `the condition may read only the columns of "${plan.name}"`);
  const condition = sql.slice('SELECT 1 WHERE '.length);
  await syntax.describe(`FROM (${emptyVisibleRows(plan.shape)}) AS ${identifier(plan.name)} WHERE ${condition}`);
  return condition;
}

/** Puts in `__erased_rejects` those that the condition holds for, as far as they can be read, and counts the rest. */
async function findRejects(core: Core, input: Input, condition: string): Promise<number> {
  const { connection } = core.journal;
  const { name, schema } = input.plan.spec;
  const names = schema.columns.map((column) => column.name);
  await connection.fill('__erased_rejects', 'SELECT 0::BIGINT LIMIT 0');
  let unreadable = 0;
  for await (const page of rejectPages(core, name)) {
    const items = page.flatMap((reject) =>
      retryBatches([reject]).map((batch) => ({ batch, arrived: 0, seq: reject.seq })),
    );
    const decoded = await core.decoders.decode(input, items, { singly: true });
    try {
      const seqs = decoded.outcomes.flatMap((outcome, index) =>
        outcome instanceof FreshetError
          ? []
          : Array<number>(outcome.accepted + outcome.rejected).fill(items[index]?.seq as number),
      );
      const rows = [decoded.rows, decoded.rejectedColumns(names) ?? []]
        .flat()
        .map((part) => `(${part})`)
        .join(' UNION ALL BY NAME ');
      const judged = `SELECT ('[${seqs}]'::BIGINT[])[_ordinal + 1] AS seq, TRY(${condition}) AS holds FROM (${rows}) AS ${identifier(name)}`;
      await connection.run(`INSERT INTO __erased_rejects SELECT seq FROM (${judged}) WHERE holds`);
      const { decided } = await connection.row<{ decided: number }>(
        `SELECT count(DISTINCT seq)::DOUBLE AS decided FROM (${judged}) WHERE holds IS NOT NULL`,
      );
      unreadable += page.length - decided;
    } finally {
      await decoded.release();
    }
  }
  return unreadable;
}
