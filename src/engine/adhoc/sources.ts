// Puts within a sandbox's reach what a query reads. History is in files already; hot rows and views are copied.
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { FreshetError, messageOf } from '../../error.ts';
import type { Catalog, RelationPlan } from '../../plan/catalog.ts';
import { fieldsOfShape } from '../../plan/compile.ts';
import type { Column, Connection } from '../../sql/database.ts';
import { identifier, literal } from '../../sql/quote.ts';
import { selectFiles, storedColumns } from '../../storage/history.ts';
import { readParquet, storable, writers } from '../../storage/parquet.ts';
import type { Core } from '../core.ts';
import { Input } from '../ingest/input.ts';
import { orderedRows, referencedRows } from '../reading.ts';
import type { Snapshot } from '../views/snapshot.ts';
import type { Need, Sources } from './protocol.ts';

/** The caller holds a lease on history, and removes `folder`. */
export async function gatherSources(
  core: Core,
  catalog: Catalog,
  needs: Need[],
  folder: string,
  signal: AbortSignal,
): Promise<Sources> {
  const ids = [...new Set(needs.map(({ id }) => id))];
  try {
    await mkdir(folder);
    if (ids.length === 0) return { selects: [], files: [] };
    return await core.views.read(ids, async (snapshot, connection) => {
      if (ids.some((id) => snapshot.catalog.get(id) !== catalog.get(id)))
        throw new FreshetError('busy', 'the project was edited as the query began', { hint: 'Run it again.' });
      const { copies, ...sources } = planSources(core, snapshot, needs, folder);
      for (const copy of copies) await runUntil(signal, connection, copy);
      return sources;
    });
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof FreshetError) throw error;
    // It may name paths, which are for the log only.
    core.log.error(`The rows of a query could not be copied: ${messageOf(error)}`);
    throw new FreshetError('failed', "the query's rows could not be copied", { hint: "The server's log tells why." });
  }
}

function planSources(
  { journal, clock }: Core,
  snapshot: Snapshot,
  needs: Need[],
  folder: string,
): Sources & { copies: string[] } {
  const { store } = journal;
  const files = new Set<string>();
  const copies: string[] = [];
  const copied = new Map<string, string>();

  /** A SELECT of the same rows from a file. */
  function copyOf(rows: string, columns: Column[]): string {
    const known = copied.get(rows);
    if (known) return known;
    const path = join(folder, `${copies.length}.parquet`);
    files.add(path);
    // As text, a union would lose its tag.
    const stored = columns.map((column) => (/\bUNION\(/.test(column.type) ? { ...column, type: 'STRUCT' } : column));
    copies.push(`COPY (SELECT ${storable(stored)} FROM (${rows})) TO ${literal(path)} (${writers.quick})`);
    const list = columns.map(({ name, type }) => `${identifier(name)}::${type} AS ${identifier(name)}`);
    const select = `SELECT ${list.join(', ')} FROM ${readParquet([path])}`;
    copied.set(rows, select);
    return select;
  }

  function streamRows({ id, time }: Need): string {
    const { plan, entry, hot } = journal.input(id);
    const selection = { to: snapshot.through(id), time };
    for (const { path } of selectFiles(plan.spec, entry, selection)) files.add(store.path(path));
    const input = new Input(plan, entry, store, clock);
    if (hot && hot.from < selection.to) {
      const rows = copyOf(`FROM ${hot.table} WHERE _seq < ${selection.to}`, storedColumns(plan.spec));
      input.hot = { ...hot, table: `(${rows})` };
    }
    return input.rows(selection);
  }

  function viewRows(relation: RelationPlan, { lastWindow }: Need): string {
    const { shape } = relation;
    const fields = fieldsOfShape(shape).map((name) => ({ name, type: shape.types[name] as string }));
    return copyOf(referencedRows(snapshot, { relation, lastWindow, time: undefined }), fields);
  }

  const selects = needs.map((need) => {
    const relation = snapshot.plan(need.id);
    return orderedRows(relation, relation.kind === 'view' ? viewRows(relation, need) : streamRows(need));
  });
  return { selects, files: [...files], copies };
}

/** An interrupt that comes before its statement has begun is lost, so it is repeated. */
async function runUntil(signal: AbortSignal, connection: Connection, sql: string): Promise<void> {
  signal.throwIfAborted();
  const timer = setInterval(() => signal.aborted && connection.native.interrupt(), 20);
  await connection.run(sql).finally(() => clearInterval(timer));
}
