// Writes dist/types: the declarations of the two entries and of what they import, and none of the engine's others.
import { execSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const all = mkdtempSync(join(tmpdir(), 'freshet-types-'));
try {
  // Checking them is the business of `npm run typecheck`.
  execSync(`npx tsc --noCheck --emitDeclarationOnly --stripInternal --outDir "${all}"`, { stdio: 'inherit' });
  rmSync('dist/types', { recursive: true, force: true });
  const reached = new Set(['index.d.ts', join('client', 'index.d.ts')]);
  for (const file of reached) {
    cpSync(join(all, file), join('dist/types', file));
    for (const [, path] of readFileSync(join(all, file), 'utf8').matchAll(/(?:from |import\()['"](\.[^'"]+)\.ts['"]/g))
      reached.add(join(dirname(file), `${path}.d.ts`));
  }
} finally {
  rmSync(all, { recursive: true });
}
