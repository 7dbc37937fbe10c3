import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { digestOf } from '../digest.ts';
import { FreshetError } from '../error.ts';
import { readFiles } from '../project/files.ts';
import type { Environment } from '../project/secrets.ts';
import { suggest } from '../project/suggest.ts';

export interface Example {
  name: string;
  directory: string;
  /** The user's environment, in which the paths that this example reads are absolute. */
  env: Environment;
  /** Its folder among the demo's data. Each input of the user's has its own, so that their rows are never mixed. */
  folder: string;
}

export interface Wishes {
  /** All, if there are none. */
  names: string[];
  env: Environment;
  /** Where the user's relative paths start. */
  typedIn: string;
}

/** Lists the examples that come first. The others follow by name. */
const orderFile = 'order.json';

/** The folders under `root` that hold SQL. The first is where the demo opens. */
export async function findExamples(root: string, wishes: Wishes): Promise<Example[]> {
  const listed: string[] = existsSync(join(root, orderFile))
    ? JSON.parse(readFileSync(join(root, orderFile), 'utf8'))
    : [];
  const folders = readdirSync(root, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? entry.name : [],
  );
  const sql = new Map<string, string>();
  for (const name of new Set([...listed.filter((name) => folders.includes(name)), ...folders.sort()])) {
    const files = await readFiles(join(root, name), /\.sql$/i);
    if (files.length > 0) sql.set(name, files.map(({ source }) => source).join(';\n'));
  }
  const examples = [...new Set(wishes.names.length > 0 ? wishes.names : sql.keys())].map((name): Example => {
    const text = sql.get(name);
    if (text === undefined)
      throw new FreshetError('usage', `there is no example "${name}"`, { hint: suggest(name, [...sql.keys()]) });
    const { paths, inputs } = settingsIn(text, wishes);
    const folder = inputs.length > 0 ? `${name}-${digestOf(inputs).slice(0, 8)}` : name;
    return { name, directory: join(root, name), env: { ...wishes.env, ...paths }, folder };
  });
  // Whoever names an input wants to see that.
  return examples.sort((a, b) => Number(a.folder === a.name) - Number(b.folder === b.name));
}

/** What the user has set of the `${NAME}`s that say where an example reads and writes. */
function settingsIn(sql: string, { env, typedIn }: Wishes): { paths: Record<string, string>; inputs: string[] } {
  const paths: Record<string, string> = {};
  const inputs: string[] = [];
  for (const statement of sql.replace(/^\s*--.*/gm, '').split(/(?=\bCREATE\s)/i)) {
    const writes = /^CREATE\s+SINK\b/i.test(statement);
    for (const [, option, name = ''] of statement.matchAll(/\b(path|url|port)\s*=\s*'\$\{(\w+)/g)) {
      const value = env[name];
      if (!value) continue;
      // A project's own relative paths start at its folder, which is not where the user is.
      const path = option === 'path' && value !== 'off' ? resolve(typedIn, value) : undefined;
      if (path && !writes && !/[*?[{]/.test(path) && !existsSync(path))
        throw new FreshetError('usage', `${name}: ${path} does not exist`);
      if (path) paths[name] = path;
      if (!writes) inputs.push(`${name}=${path ?? value}`);
    }
  }
  return { paths, inputs };
}
