import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const root = resolve(import.meta.dirname, '../..');
const node = (cwd, ...args) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });

test.each(['bin/freshet.cjs', 'scripts/ready.mjs'])('%s refuses an older Node in one line', (file) => {
  const older = `data:text/javascript,Object.defineProperty(process.versions, 'node', { value: '24.1.0' })`;
  expect(node(root, '--import', older, file)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: 'Freshet needs Node 26 or later, and this is Node 24.1.0.\n',
  });
});

test('a package that was never built says so in one line', () => {
  const copy = mkdtempSync(join(tmpdir(), 'freshet-'));
  onTestFinished(() => rmSync(copy, { recursive: true }));
  for (const path of ['bin', 'package.json']) cpSync(join(root, path), join(copy, path), { recursive: true });
  const { status, stderr } = node(copy, 'bin/freshet.cjs', '--help');
  expect(status).toBe(1);
  expect(stderr).toMatch(/^Freshet is not built\..*"npm run build".*\n$/);
});
