// The package as users get it: from the files in git, with nothing installed or built, and outside the checkout.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { eventually, launch, urlOf } from '../cli/binary.ts';
import { expectExampleToRun } from '../library/example.ts';
import { installMs } from './python.ts';

const root = resolve(import.meta.dirname, '../..');
let home;
let source;

async function run(cwd, file, ...args) {
  const failed = ({ message, stdout }) => Promise.reject(new Error(`${message}\n${stdout}`));
  return (await promisify(execFile)(file, args, { cwd }).catch(failed)).stdout;
}

beforeAll(async () => {
  home = mkdtempSync(join(tmpdir(), 'freshet-'));
  source = join(home, 'source');
  const files = await run(root, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0').filter((file) => file && existsSync(join(root, file))))
    cpSync(join(root, file), join(source, file));
  await run(source, 'git', 'init', '--quiet');
  await run(source, 'git', 'add', '--all');
  await run(source, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'All');
  return () => rmSync(home, { recursive: true });
});

test('the lock file names no registry', () => {
  expect(readFileSync(join(root, 'package-lock.json'), 'utf8')).not.toContain('"resolved"');
});

const origins = {
  'npm pack': async () => join(home, (await run(source, 'npm', 'pack', '--silent', '--pack-destination', home)).trim()),
  'a git URL': async () => `git+${pathToFileURL(source)}`,
};

describe.each(Object.keys(origins))('installed from %s', (origin) => {
  let app;
  const inPackage = (...path) => join(app, 'node_modules/freshet-sql', ...path);
  const binary = () => join(app, 'node_modules/.bin/freshet');
  const freshet = (...args) => run(app, binary(), ...args);
  const read = async (url) => (await fetch(url)).json();

  async function serving(...args) {
    const running = launch(app, [...args, '--port', '0'], {}, binary());
    onTestFinished(() => running.stop('SIGTERM'));
    return { ...running, url: await urlOf(running) };
  }

  beforeAll(async () => {
    app = mkdtempSync(join(home, 'app-'));
    writeFileSync(join(app, 'package.json'), '{ "private": true }');
    await run(app, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', await origins[origin]());
  }, installMs);

  test('it holds what it needs and no more, with the licences of what it bundles', () => {
    const files = readdirSync(inPackage(), { recursive: true });
    const tops = files.filter((path) => /^(dist\/)?[^/]+$/.test(path));
    expect(tops.sort()).toEqual([
      ...['LICENSE', 'README.md', 'bin', 'dist', 'dist/client', 'dist/node', 'dist/simulators', 'dist/types'],
      ...['dist/web', 'examples', 'package.json', 'schema'],
    ]);
    expect(files.filter((path) => /(?<!\.d)\.tsx?$|\.map$|(^|\/)\./.test(path))).toEqual([]);
    const notices = (folder) => readFileSync(inPackage('dist', folder, 'THIRD-PARTY-NOTICES.txt'), 'utf8');
    for (const name of ['@duckdb/node-api', 'commander', 'fastify', 'yaml', 'zod'])
      expect(notices('node')).toMatch(new RegExp(`^${name} \\d.*\\n\\n[^=]*(Permission|Copyright)`, 'm'));
    for (const text of ['\nreact ', '\nmaplibre-gl ', '\nearcut ', 'SIL OPEN FONT LICENSE', 'Natural Earth'])
      expect(notices('web')).toContain(text);
  });

  test('init from a file gives a project that passes its test and runs, with its page and SQL', async () => {
    const rows = Array.from({ length: 40 }, (_, n) => `2026-01-01T00:${10 + n}:00Z,shop ${n % 3},${n}.5\n`);
    writeFileSync(join(app, 'orders.csv'), `ts,shop,amount\n${rows.join('')}`);
    await freshet('init', 'orders.csv', 'own');
    await freshet('test', 'own');
    const { url } = await serving('run', 'own');
    await eventually(async () => {
      const json = await freshet('query', 'SELECT sum(amount) AS total FROM orders', '--project=own', '--format=json');
      expect(JSON.parse(json)).toEqual([{ total: 800 }]);
    });
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text());
    expect((await fetch(new URL(script, url))).headers.get('content-type')).toContain('javascript');
  });

  test("init from an example's name gives a project that passes its tests", async () => {
    await freshet('init', 'taxi', 'copy');
    expect(await freshet('test', 'copy')).toMatch(/[1-9]\d* passed/);
  });

  test('the demo runs every example on its simulator', async () => {
    const { url, output } = await serving('demo');
    for (const name of ['web', 'birds', 'bikes', 'taxi', 'metrics']) {
      await eventually(async () => {
        const { relations } = await read(new URL(`/${name}/api/v1/project`, url));
        expect(relations.find(({ kind }) => kind === 'stream').counts.accepted, name).toBeGreaterThan(0);
      });
    }
    expect(output.stderr).not.toContain('"level":"error"');
  });

  test('both entries import, and their types catch mistakes with no other package installed', async () => {
    await expectExampleToRun(app);
    const program = `import { createClient } from 'freshet-sql/client'; console.log(typeof createClient('http://localhost').push)`;
    expect(await run(app, process.execPath, '--input-type=module', '--eval', program)).toBe('function\n');

    mkdirSync(join(app, 'typed'));
    cpSync(join(import.meta.dirname, 'package-consumer.ts.txt'), join(app, 'typed/consumer.mts'));
    const options = ['--noEmit', '--strict', '--target', 'es2022', '--allowJs', '--checkJs', '--listFiles'];
    for (const module of ['nodenext', 'preserve']) {
      const tsc = join(root, 'node_modules/.bin/tsc');
      const files = await run(app, tsc, ...options, '--module', module, 'typed/consumer.mts', 'example.mjs');
      expect(files).not.toMatch(/duckdb|@types\//);
    }
  });
});
