import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Diagnostic } from '../project/diagnostic.ts';
import { readFiles } from '../project/files.ts';
import { Mistakes } from '../project/mistakes.ts';
import { YamlFile } from '../project/yaml.ts';
import { automaticDashboard } from './automatic.ts';
import { readDashboard } from './file.ts';
import type { Dashboard } from './model.ts';
import { Outlines } from './outlines.ts';
import type { Relation } from './relation.ts';
import { verbatimKeys } from './schema.ts';

export const dashboardFolder = 'dashboards';
export const dashboardEnding = /\.ya?ml$/i;

/** The page has these of its own. */
const builtInPages = ['pipeline', 'rejects', 'sql'];

export interface Dashboards {
  /** In the order of their tabs. */
  dashboards: Dashboard[];
  outlines: Pick<Outlines, 'texts' | 'paths'>;
}

/**
 * Reads a project's dashboard files. One that has none gets the automatic dashboard. A name that is `declared` and
 * has no relation has a mistake in its statement.
 */
export async function readDashboards(
  directory: string,
  relations: Relation[],
  declared: string[],
): Promise<Dashboards & { diagnostics: Diagnostic[] }> {
  const folder = join(directory, dashboardFolder);
  const files = existsSync(join(folder, '/')) ? await readFiles(folder, dashboardEnding) : [];
  const outlines = new Outlines(directory);
  if (files.length === 0) return { dashboards: [automaticDashboard(relations)], outlines, diagnostics: [] };

  const mistakes = new Mistakes();
  const broken = new Set(declared.map((name) => name.toLowerCase()));
  const taken = new Map(builtInPages.map((page) => [page, 'a built-in page']));
  const read = files.flatMap(({ file, source }) => {
    const name = file.replace(dashboardEnding, '');
    const place = { file: `${dashboardFolder}/${file}`, source };
    const owner = taken.get(name);
    if (owner) mistakes.add({ ...place, start: 0, end: 0 }, `"${name}" is the name of ${owner}`, 'rename the file');
    taken.set(name, place.file);
    const yaml = new YamlFile(place, mistakes, verbatimKeys);
    return yaml.value === undefined ? [] : readDashboard(name, yaml, { relations, broken, outlines });
  });
  const last = Number.MAX_VALUE;
  const dashboards = read
    .sort((a, b) => (a.position ?? last) - (b.position ?? last))
    .map(({ position: _position, ...dashboard }) => dashboard);
  return { dashboards, outlines, diagnostics: mistakes.diagnostics };
}
