import type { ReactNode } from 'react';
import { useAdmin } from '../access/role.tsx';
import { useFeed, useRows, useStore } from '../live/hooks.ts';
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
      {inputs.map(
        ({ name, counts }) => counts?.accepted === 0 && counts.rejected > 0 && <AllRejected key={name} name={name} />,
      )}
      {info.sinks.map(({ name, error }) => (
        <Problem key={name} title={`${name} cannot deliver`} detail={error} />
      ))}
    </>
  );
}

/** As when a log is in another format: every panel is empty, and nothing else on the page says why. */
function AllRejected({ name }: { name: string }): ReactNode {
  const newest = { name: 'freshet.rejects', where: { stream: name }, order: ['-_id'], limit: 1 };
  const feed = useFeed(useAdmin() ? newest : undefined);
  const [reject] = useRows(feed);
  const detail = reject ? `${reject.origin}: ${reject.reason}` : 'The reasons are in freshet.rejects.';
  return <Problem title={`${name} has rejected every row`} detail={detail} />;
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
