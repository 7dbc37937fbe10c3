import { execFile } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { launch, urlOf } from '../cli/binary.ts';
import { pipeline } from '../client/project.ts';
import { installMs, pythonWith } from './python.ts';

const root = resolve(import.meta.dirname, '../..');
let directory;
let running;
let url;

function run(file, args) {
  return new Promise((done) =>
    execFile(file, args, { cwd: directory, maxBuffer: Infinity }, (error, stdout, stderr) =>
      done({ status: error?.code ?? 0, output: stdout + stderr }),
    ),
  );
}

async function succeed(file, ...args) {
  const { status, output } = await run(file, args);
  expect(status, output).toBe(0);
  return output;
}

beforeAll(async () => {
  directory = mkdtempSync(join(tmpdir(), 'freshet-'));
  writeFileSync(join(directory, 'pipeline.sql'), pipeline);
  running = launch(directory, ['run', '--port', '0']);
  url = await urlOf(running);
  return async () => {
    await running.stop('SIGKILL');
    rmSync(directory, { recursive: true });
  };
});

test('with generated types, a wrong relation, column or parameter does not compile', {
  timeout: installMs,
}, async () => {
  // The generator needs the compiler API of TypeScript 5, so it is installed apart from the project's 7.
  const tools = join(root, '.cache/openapi-typescript');
  const generator = join(tools, 'node_modules/.bin/openapi-typescript');
  if (!existsSync(generator))
    await succeed(
      'npm',
      'install',
      '--prefix',
      tools,
      '--ignore-scripts',
      'openapi-typescript@7.13.0',
      'typescript@5.9.3',
    );
  await succeed(generator, `${url}/api/v1/openapi.json`, '--output', 'api.d.ts');

  mkdirSync(join(directory, 'node_modules'));
  symlinkSync(root, join(directory, 'node_modules/freshet-sql'));
  copyFileSync(join(import.meta.dirname, 'openapi-consumer.ts.txt'), join(directory, 'consumer.mts'));
  const options = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022', '--listFiles'];
  for (const home of [root, tools]) {
    const files = await succeed(join(home, 'node_modules/.bin/tsc'), ...options, 'consumer.mts');
    expect(files).not.toMatch(/duckdb|@types\//);
  }
});

test('Schemathesis finds no server error, and no answer that the document lacks', { timeout: installMs }, async () => {
  const python = await pythonWith('schemathesis', ['schemathesis==4.32.5', 'hypothesis==6.179.0']);
  const checks = 'not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance';
  const output = await succeed(
    join(dirname(python), 'schemathesis'),
    ...['run', `${url}/api/v1/openapi.json`, '--checks', checks, '--seed', '1', '--generation-database', 'none'],
    ...['--phases', 'examples,fuzzing', '--max-examples', '25', '--suppress-health-check', 'all', '--no-color'],
  );
  expect(output).toMatch(/\d{3} generated, \d+ passed/);
  expect(running.output.stderr).not.toMatch(/error|failed/i);
});
