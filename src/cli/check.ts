import type { ViewExplanation } from '../api.ts';
import { check as checkProject } from '../engine/open.ts';
import { FreshetError } from '../error.ts';
import { renderDiagnostics } from '../project/render.ts';
import type { DataOption } from './target.ts';
import { print, remark } from './terminal.ts';

export async function check(directory: string, options: DataOption): Promise<void> {
  await checkedViews(directory, options);
  print('No mistakes found');
}

/** Prints the project's warnings, and throws its mistakes. */
export async function checkedViews(directory: string, { data }: DataOption): Promise<ViewExplanation[]> {
  const { diagnostics, views } = await checkProject(directory, { data });
  const rendered = renderDiagnostics(diagnostics);
  if (diagnostics.some(({ severity }) => severity === 'error')) throw new FreshetError('invalid', rendered);
  if (rendered) remark(rendered);
  return views;
}
