// Puts a blueprint in force, at the start and after each edit.

import type { Catalog } from '../plan/catalog.ts';
import { inputIdOf } from '../plan/inputs.ts';
import type { Diagnostic } from '../project/diagnostic.ts';
import { builtinMacros } from '../sql/functions.ts';
import { identifier, literal } from '../sql/quote.ts';
import { changesKey, narrowedColumns } from '../storage/evolution.ts';
import type { Definitions } from '../storage/manifest.ts';
import type { Blueprint } from './blueprint.ts';
import type { Core } from './core.ts';

/** What of a blueprint the stored data does not allow. No row may be in the log alone. */
export function conflictsOf({ journal }: Core, { project, catalog, definitions }: Blueprint): Diagnostic[] {
  const { inputs, frozen } = journal.store.manifest;
  const conflicts: Diagnostic[] = [];
  for (const [index, spec] of definitions.inputs.entries()) {
    const { span } = project.inputs[index] as (typeof project.inputs)[number];
    const entry = inputs[inputIdOf(spec)];
    const hint = 'Columns may be added, dropped or widened. For another type, add a column under a new name.';
    for (const message of entry ? narrowedColumns(spec, entry) : [])
      conflicts.push({ severity: 'error', message, hint, span });
    if (entry && changesKey(spec, entry)) {
      conflicts.push({
        severity: 'error',
        message: `"${spec.name}" holds rows that were stored without this primary key`,
        hint: 'Give it another name and load the rows into that, or pick a row per key in a view with DISTINCT ON.',
        span,
      });
    }
    const other = spec.kind === 'stream' ? 'table' : 'stream';
    if (inputs[inputIdOf({ name: spec.name, kind: other })]?.files.length) {
      conflicts.push({
        severity: 'error',
        message: `"${spec.name}" is stored as a ${other}`,
        hint: 'Give it another name.',
        span,
      });
    }
  }
  const kept = new Set(Object.keys(frozen).filter((id) => frozen[id]?.files.some(({ rows }) => rows > 0)));
  for (const { name, span } of project.views) {
    const id = name.toLowerCase();
    const meaning = catalog.get(id)?.meaning;
    const changed = kept.has(id) && frozen[id]?.meaning !== meaning;
    const renamed = [...kept].find((old) => !kept.has(id) && !catalog.has(old) && frozen[old]?.meaning === meaning);
    if (!changed && !renamed) continue;
    const message = `this edit would lose data: "${renamed ?? name}" has frozen windows, whose rows retention has dropped`;
    conflicts.push({
      severity: 'error',
      message,
      hint: `Leave it as it was, and add ${renamed ? `CREATE VIEW ${name} AS FROM ${renamed}` : 'the new SELECT under another name'}.`,
      span,
    });
  }
  return conflicts;
}

/** Between two steps. The first one may be given the definitions alone, to read a log by. */
export async function enforce(
  core: Core,
  catalog: Catalog,
  definitions: Definitions,
  blueprint?: Blueprint,
): Promise<void> {
  const { journal, views, decoders } = core;
  await views.exclusive(async () => {
    await decoders.clear();
    await journal.define(catalog, definitions);
    const { connection } = journal;
    const old = await connection.rows<{ name: string; kind: string }>(
      `SELECT DISTINCT function_name AS name, function_type AS kind FROM duckdb_functions() WHERE database_name = 'memory' AND ${views.graph.catalog.size > 0}`,
    );
    const drops = old.map(
      ({ name, kind }) => `DROP MACRO ${kind === 'table_macro' ? 'TABLE ' : ''}${identifier(name)}`,
    );
    const zone = `SET GLOBAL TimeZone = ${literal(definitions.timeZone)}`;
    await connection.run(`${['BEGIN', ...drops, ...builtinMacros, ...definitions.macros, 'COMMIT', zone].join('\n;')}`);
    await views.install(catalog, !!blueprint);
    if (blueprint) core.blueprint = blueprint;
  });
}
