/** A stretch of a project file. */
export interface Span {
  /** The file's name, relative to the project folder. */
  file: string;
  /** The whole text of the file. */
  source: string;
  /** Offsets into `source`, in UTF-16 units. */
  start: number;
  end: number;
}

export interface Diagnostic {
  severity: 'error' | 'warning';
  message: string;
  hint?: string;
  span?: Span;
}

export function textOf(span: Span): string {
  return span.source.slice(span.start, span.end);
}
