import type { Diagnostic, Span } from './diagnostic.ts';

/** The most of a line that is shown. */
const WIDTH = 140;

/** Diagnostics as they are printed: in the order of their files and lines, each with a caret and its hint. */
export function renderDiagnostics(diagnostics: readonly Diagnostic[]): string {
  return diagnostics.toSorted(byPlace).map(render).join('\n\n');
}

/** Lines and columns count from 1. */
export function placeOf({ source, start }: Span): { line: number; column: number } {
  const lines = source.slice(0, start).split('\n');
  return { line: lines.length, column: (lines.at(-1) as string).length + 1 };
}

function byPlace(a: Diagnostic, b: Diagnostic): number {
  return (a.span?.file ?? '').localeCompare(b.span?.file ?? '', 'en') || (a.span?.start ?? 0) - (b.span?.start ?? 0);
}

function render({ severity, message, hint, span }: Diagnostic): string {
  const lines = [`${severity}: ${message}`];
  if (span) lines.push(...excerpt(span));
  if (hint) lines.push(`  hint: ${hint}`);
  return lines.join('\n');
}

function excerpt(span: Span): string[] {
  const { line, column } = placeOf(span);
  const text = (span.source.split('\n')[line - 1] as string).trimEnd();
  const from = text.length > WIDTH ? Math.max(0, column - 1 - WIDTH / 2) : 0;
  const shown = text.slice(from, from + WIDTH);
  const before = shown.slice(0, column - 1 - from);
  const marked = shown.slice(before.length, before.length + span.end - span.start);
  const gutter = ' '.repeat(String(line).length);
  return [
    `  ${span.file}:${line}:${column}`,
    `  ${line} | ${shown}`,
    `  ${gutter} | ${before.replace(/[^\t]/gu, ' ')}${'^'.repeat(Math.max(1, [...marked].length))}`,
  ];
}
