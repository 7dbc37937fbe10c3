import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';

const page = readFileSync(new URL('../../docs/library.md', import.meta.url), 'utf8');
const block = (language) => new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'ms').exec(page)[1];

/** Runs the example of docs/library.md, as `example.mjs`, in a folder that has the package. It must exit by itself. */
export async function expectExampleToRun(directory) {
  mkdirSync(join(directory, 'shop'));
  writeFileSync(join(directory, 'shop/pipeline.sql'), block('sql'));
  writeFileSync(join(directory, 'example.mjs'), block('js'));
  const output = await promisify(execFile)(process.execPath, ['example.mjs'], { cwd: directory, timeout: 100_000 });
  expect(output).toEqual({ stdout: block('text'), stderr: '' });
}
