import type { Span } from '../project/diagnostic.ts';
import type { SourceFile } from '../project/files.ts';
import type { Mistakes } from '../project/mistakes.ts';
import { suggest } from '../project/suggest.ts';
import { type Path, YamlFile } from '../project/yaml.ts';
import { type Step, stepSchemas, suiteSchema, testSchema, type Verb } from './format.ts';

export interface TestCase {
  file: string;
  name: string;
  /** Stands in for the project's SQL files. */
  sql?: string;
  now?: number;
  env: Record<string, string>;
  span: Span;
  steps: (Step & { span: Span })[];
}

const verbs = Object.keys(stepSchemas) as Verb[];

/** The tests of a file, or none if it has mistakes. */
export function readTests(source: SourceFile, mistakes: Mistakes): TestCase[] {
  const before = mistakes.diagnostics.length;
  const yaml = new YamlFile(source, mistakes);
  if (yaml.value === undefined) return [];
  const listed = field(yaml.value, 'tests');
  const suite = listed === undefined ? undefined : yaml.check(suiteSchema, yaml.value, []);
  const entries: [unknown, Path][] =
    listed === undefined ? [[yaml.value, []]] : itemsOf(listed).map((test, at) => [test, ['tests', at]]);

  const tests = entries.map(([value, path], at): TestCase => {
    const test = yaml.check(testSchema, value, path);
    return {
      file: source.file,
      name: test?.name ?? `test ${at + 1}`,
      sql: test?.sql ?? suite?.sql,
      now: test?.now ?? suite?.now,
      env: { ...suite?.env, ...test?.env },
      span: yaml.spanAt(path),
      steps: itemsOf(field(value, 'steps')).flatMap((step, index) => readStep(yaml, step, [...path, 'steps', index])),
    };
  });
  return mistakes.diagnostics.length === before ? tests : [];
}

function readStep(yaml: YamlFile, written: unknown, path: Path): TestCase['steps'] {
  // `- restart` is short for `- restart: true`.
  const value = typeof written === 'string' ? { [written]: true } : written;
  const keys = Object.keys(value ?? {});
  const verb = keys.find((key): key is Verb => Object.hasOwn(stepSchemas, key));
  if (!verb) {
    yaml.note(path, `unknown step "${keys[0] ?? ''}"`, suggest(keys[0] ?? '', verbs));
    return [];
  }
  const fields = yaml.check(stepSchemas[verb], value, path);
  if (!fields) return [];
  const step = { verb, ...fields } as Step;
  checkCombination(yaml, step, path);
  checkWidths(yaml, step, path);
  return [{ ...step, span: yaml.spanAt(path) }];
}

function checkCombination(yaml: YamlFile, step: Step, path: Path): void {
  const needOneOf = (first: string, second: string): void => {
    if ((field(step, first) === undefined) !== (field(step, second) === undefined)) return;
    yaml.note(path, `"${step.verb}" needs either "${first}" or "${second}"`, 'give exactly one of them');
  };
  if (step.verb === 'expect' || step.verb === 'query') needOneOf('rows', 'error');
  if (step.verb !== 'push') return;
  needOneOf('rows', 'text');
  if (step.rows && step.format) yaml.note([...path, 'format'], '"format" goes with "text"', 'remove it');
}

function checkWidths(yaml: YamlFile, step: Step, path: Path): void {
  const width = itemsOf(field(step, 'columns')).length;
  for (const key of ['rows', 'upsert', 'remove']) {
    itemsOf(field(step, key)).forEach((row, at) => {
      if (!Array.isArray(row) || (row.length === width && width > 0)) return;
      const message = `this row has ${row.length} values, but "columns" names ${width}`;
      yaml.note([...path, key, at], message, 'give one value for each of "columns", or write {column: value}');
    });
  }
}

function field(value: unknown, key: string): unknown {
  return (value as Record<string, unknown> | null)?.[key];
}

function itemsOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
