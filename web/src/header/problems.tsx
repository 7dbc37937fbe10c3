import type { ReactNode } from 'react';
import { useStore } from '../live/hooks.ts';
import { usePage } from '../page.ts';

/** What is wrong outside any one panel. */
export function Problems(): ReactNode {
  const { info, failure } = useStore(usePage().project, (state) => state);
  if (!info) return failure && <Problem title="Freshet is not answering" detail={failure} />;
  const inputs = info.relations.filter(({ counts }) => counts);
  return (
    <>
      {info.mistakes && (
        <Problem title="The last edit has mistakes, so the version before it is still running" detail={info.mistakes} />
      )}
      {inputs.map(({ name, source, error }) => (
        <Problem key={name} title={`${name} cannot read its input`} detail={source?.error ?? error} />
      ))}
      {info.sinks.map(({ name, error }) => (
        <Problem key={name} title={`${name} cannot deliver`} detail={error} />
      ))}
    </>
  );
}

function Problem({ title, detail }: { title: string; detail?: string }): ReactNode {
  if (!detail) return null;
  return (
    <div className="problem" role="alert">
      <strong>{title}</strong>
      <pre>{detail}</pre>
    </div>
  );
}
