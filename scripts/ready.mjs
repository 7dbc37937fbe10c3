// Makes a checkout ready to run: installs its packages and builds it, skipping what is current.
// It runs before anything is installed, so it imports no package. `--install` leaves out the build.
import '../bin/node-version.cjs';
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const builds = [
  {
    command: 'node scripts/declarations.mjs',
    inputs: ['src', 'tsconfig.json', 'scripts/declarations.mjs', 'package-lock.json'],
    stamp: 'dist/types/.built',
  },
  {
    command: 'node scripts/bundle.mjs',
    inputs: ['src', 'scripts/bundle.mjs', 'scripts/notices.mjs', 'package-lock.json'],
    stamp: 'dist/node/.built',
  },
  {
    command: 'node scripts/simulators.mjs',
    inputs: ['examples', 'scripts/simulators.mjs'],
    only: /\.(ts|mjs)$/,
    stamp: 'dist/simulators/.built',
  },
  // The page imports pure modules from src.
  {
    command: 'npx vite build web --logLevel warn',
    inputs: ['web', 'src', 'scripts/notices.mjs', 'package-lock.json'],
    stamp: 'dist/web/.built',
  },
];

function run(command) {
  console.error(`> ${command}`);
  // Standard output belongs to the script that comes next.
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

function read(file) {
  return existsSync(file) ? readFileSync(file, 'utf8') : undefined;
}

/** npm lists what it has installed in a lock file of its own. */
function isInstalled() {
  const wanted = JSON.parse(read('package-lock.json')).packages;
  const installed = JSON.parse(read('node_modules/.package-lock.json') ?? '{}').packages ?? {};
  return Object.entries(wanted).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

function filesUnder(path) {
  return statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => filesUnder(join(path, name))) : [path];
}

function fingerprint(inputs, only = /./) {
  const hash = createHash('sha256');
  for (const file of inputs
    .flatMap(filesUnder)
    .filter((path) => only.test(path))
    .sort())
    hash.update(`${file}\0`).update(readFileSync(file));
  return hash.digest('hex');
}

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
// When npm installs from a git URL or packs a fresh clone, its own flags reach this script as variables.
const install = 'npm ci --include=dev --ignore-scripts --no-global --no-dry-run --no-audit --no-fund';
if (!isInstalled()) run(install);
for (const { command, inputs, only, stamp } of process.argv.includes('--install') ? [] : builds) {
  const current = fingerprint(inputs, only);
  if (read(stamp) === current) continue;
  run(command);
  writeFileSync(stamp, current);
}
