import type { Diagnostic, Span } from '../project/diagnostic.ts';
import { renderDiagnostics } from '../project/render.ts';
import type { Failure } from './steps.ts';

export interface TestResult {
  file: string;
  name: string;
  /** The first step that failed. A test stops there. */
  failure?: Failure & { span: Span };
}

export interface TestReport {
  /** Every test passed, and no file has a mistake. */
  ok: boolean;
  results: TestResult[];
  /** The mistakes in test files. The tests of such a file do not run. */
  mistakes: Diagnostic[];
}

export function renderReport({ results, mistakes }: TestReport): string {
  const failed = results.filter((result) => result.failure);
  const counts = [`${results.length - failed.length} passed`, `${failed.length} failed`];
  if (mistakes.length > 0)
    counts.push(`${mistakes.length} ${mistakes.length === 1 ? 'mistake' : 'mistakes'} in test files`);
  const sections = [
    results.map(({ file, name, failure }) => `${failure ? 'FAIL' : 'ok  '}  ${file}: ${name}`).join('\n'),
    ...failed.map(renderFailure),
    renderDiagnostics(mistakes),
    counts.join(', '),
  ];
  return sections.filter(Boolean).join('\n\n');
}

/** Nothing for a test that passed. */
export function renderFailure({ name, failure }: TestResult): string {
  if (!failure) return '';
  const place = renderDiagnostics([{ severity: 'error', message: `${name}: ${failure.message}`, span: failure.span }]);
  return failure.detail ? `${place}\n${failure.detail.replace(/^(?=.)/gm, '  ')}` : place;
}
