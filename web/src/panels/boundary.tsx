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

interface Props {
  /** When this changes, the children get another try. */
  of?: unknown;
  children: ReactNode;
}

/** Keeps an exception in one part from blanking the page. */
export class Boundary extends Component<Props, { error?: unknown; of?: unknown }> {
  override state: { error?: unknown; of?: unknown } = {};

  static getDerivedStateFromProps({ of }: Props, state: { of?: unknown }): object | null {
    return of === state.of ? null : { of, error: undefined };
  }

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override render(): ReactNode {
    if (this.state.error === undefined) return this.props.children;
    const failure = { message: `This could not be drawn. ${this.state.error}`, hint: 'Reload the page to try again.' };
    return <Failed failure={failure} />;
  }
}
