import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { FreshetError } from '../error.ts';
import { readFiles } from '../project/files.ts';
import { Mistakes } from '../project/mistakes.ts';
import type { Environment } from '../project/secrets.ts';
import { readTests, type TestCase } from './read.ts';
import type { TestReport, TestResult } from './report.ts';
import { type Open, Stage } from './stage.ts';
import { explain, runStep } from './steps.ts';

export interface TestOptions {
  env?: Environment;
  /** Runs only the tests with this text in their name or their file's. */
  filter?: string;
}

/** Runs a project's `tests/*.yaml`. */
export async function runTests(directory: string, open: Open, options: TestOptions = {}): Promise<TestReport> {
  const { env = process.env, filter = '' } = options;
  const folder = join(directory, 'tests');
  const files = existsSync(folder) ? await readFiles(folder, /\.ya?ml$/i) : [];
  const mistakes = new Mistakes();
  const tests = files
    .flatMap(({ file, source }) => readTests({ file: `tests/${file}`, source }, mistakes))
    .filter(({ file, name }) => `${file}: ${name}`.toLowerCase().includes(filter.toLowerCase()));
  if (tests.length === 0 && mistakes.diagnostics.length === 0) {
    throw new FreshetError('not_found', `There is no test ${filter && `matching "${filter}" `}in "${folder}"`, {
      hint: 'A test is a .yaml file in that folder, with steps that push rows and expect rows.',
    });
  }
  const results: TestResult[] = [];
  for (const test of tests) results.push(await runTest(test, directory, open, env));
  const ok = mistakes.diagnostics.length === 0 && results.every((result) => !result.failure);
  return { ok, results, mistakes: mistakes.diagnostics };
}

export async function runTest(test: TestCase, directory: string, open: Open, env: Environment): Promise<TestResult> {
  const { file, name, span } = test;
  const stage = new Stage(directory, test, open, env);
  try {
    await stage.setUp();
    for (const step of test.steps) {
      const failure = await runStep(step, stage);
      if (failure) return { file, name, failure: { ...failure, span: step.span } };
    }
    return { file, name };
  } catch (error) {
    return { file, name, failure: { message: 'the project does not open', detail: explain(error), span } };
  } finally {
    await stage.tearDown();
  }
}
