import { FreshetError } from '../error.ts';
import type { Diagnostic, Span } from './diagnostic.ts';

/** An error that abandons part of a project. `Mistakes.attempt` turns it into a diagnostic. */
export function mistake(span: Span, message: string, hint?: string): FreshetError {
  return new FreshetError('invalid', message, { hint, cause: { span } });
}

/** Collects a project's mistakes, so that they are reported together. */
export class Mistakes {
  readonly diagnostics: Diagnostic[] = [];

  add(
    { file, source, start, end }: Span,
    message: string,
    hint?: string,
    severity: Diagnostic['severity'] = 'error',
  ): void {
    this.diagnostics.push({
      severity,
      message,
      ...(hint ? { hint } : {}),
      span: { file, source, start, end },
    });
  }

  /** The result of `work`, or undefined after noting the mistake that it threw. */
  async attempt<T>(work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      const span = error instanceof FreshetError ? (error.cause as { span?: Span } | undefined)?.span : undefined;
      if (!span) throw error;
      this.add(span, (error as FreshetError).message, (error as FreshetError).hint);
      return undefined;
    }
  }
}
