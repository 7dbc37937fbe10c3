import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { glob } from 'tinyglobby';
import type { NewProject } from './project.ts';

/** An example's own files, without its programs, which run only inside this package. */
export async function copyOfExample(directory: string): Promise<NewProject> {
  const name = basename(directory);
  const paths = await glob(['*', 'dashboards/*', 'tests/*'], { cwd: directory, expandDirectories: false });
  const files = new Map<string, string>();
  for (const path of paths.sort()) {
    const text = await readFile(join(directory, path), 'utf8');
    files.set(path, path === 'README.md' ? standalone(text, name) : text);
  }
  const [, setting] = /\$\{(\w+)/.exec(files.get('pipeline.sql') ?? '') ?? [];
  const input = setting ? `Set ${setting} to give it your input; README.md says how. ` : '';
  return { files, notes: [`${input}"freshet demo ${name}" shows it on simulated data.`] };
}

/** Commands name the copy, and links to what was not copied become text. */
function standalone(readme: string, name: string): string {
  return readme
    .replace(new RegExp(`examples/${name}(?!/)`, 'g'), (path) => '.'.padEnd(path.length))
    .replace(/ +$/gm, '')
    .replace(/\[([^\]]+)\]\((\.\.|simulator)\/[^)]*\)/g, '$1');
}
