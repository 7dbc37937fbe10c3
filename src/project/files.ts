import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { FreshetError, messageOf } from '../error.ts';

export interface SourceFile {
  file: string;
  source: string;
}

/** The files directly in a folder whose names match, by name. Hidden ones, such as an editor's locks, are skipped. */
export async function readFiles(directory: string, ending: RegExp): Promise<SourceFile[]> {
  const files: SourceFile[] = [];
  try {
    for (const file of (await readdir(directory)).sort()) {
      const path = join(directory, file);
      if (file.startsWith('.') || !ending.test(file) || !(await stat(path)).isFile()) continue;
      files.push({ file, source: new TextDecoder().decode(await readFile(path)) });
    }
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (syscall === 'scandir' && (code === 'ENOENT' || code === 'ENOTDIR')) {
      const hint = 'A project is a folder that holds .sql files.';
      throw new FreshetError('not_found', `There is no folder "${directory}"`, { hint, cause: error });
    }
    throw new FreshetError('failed', `Cannot read "${directory}": ${messageOf(error)}`, { cause: error });
  }
  return files;
}

export async function readSqlFiles(directory: string): Promise<SourceFile[]> {
  const files = await readFiles(directory, /\.sql$/i);
  if (files.length > 0) return files;
  throw new FreshetError('not_found', `There is no .sql file in "${directory}"`, {
    hint: "Name a project's folder, or write a pipeline.sql that holds a CREATE STREAM.",
  });
}
