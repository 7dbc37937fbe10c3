import type { ReactNode } from 'react';
import type { Side } from './panels.ts';

/** What can be done about the rejects of `name`, or of any. */
export function Advice({ side, name }: { side: Side; name: string | undefined }): ReactNode {
  if (side.owner === 'sink') {
    return <p className="advice">A sink’s target refused these rows for good. The sink went on without them.</p>;
  }
  return (
    <p className="advice">
      Once the definition is mended, <code>freshet retry {name ? asArgument(name) : 'NAME'}</code> reads the rejects
      again.
    </p>
  );
}

/** A name may hold spaces, but nothing else that a shell acts on. */
const asArgument = (name: string): string => (name.includes(' ') ? `'${name}'` : name);
