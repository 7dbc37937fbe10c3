import { Component, type ReactNode } from 'react';
import type { Failure } from '../live/connection.ts';

export function Failed({ failure }: { failure: Failure }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="failure" role="alert" tabIndex={0}>
      <pre>{failure.message}</pre>
      {failure.hint && <p>{failure.hint}</p>}
    </div>
  );
}

/** Keeps an exception in one part from blanking the page. */
export class Boundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override render(): ReactNode {
    if (!('error' in this.state)) return this.props.children;
    const failure = { message: `This could not be drawn. ${this.state.error}`, hint: 'Reload the page to try again.' };
    return <Failed failure={failure} />;
  }
}
