import type { ReactNode } from 'react';
import type { RelationInfo } from '../../../src/api.ts';
import { formatNumber } from '../format/numbers.ts';
import { useStore } from '../live/hooks.ts';
import { usePage } from '../page.ts';

export function Header(): ReactNode {
  const { project, connection } = usePage();
  const { info, rates, failure } = useStore(project, (state) => state);
  const open = useStore(connection.open, Boolean);
  const state = open && info && !failure ? 'Live' : info || failure ? 'Reconnecting' : 'Connecting';
  const inputs = info?.relations.filter(({ name, counts }) => counts && !name.startsWith('freshet.')) ?? [];
  return (
    <header className="masthead">
      {info && <title>{`${info.name} · Freshet`}</title>}
      <div className="brand">
        <img src="icon.svg" alt="Freshet" />
        <h1>{info?.name ?? 'Freshet'}</h1>
      </div>
      <ul className="inputs" aria-label="Streams and tables">
        {inputs.map((input) => (
          <Input key={input.name} input={input} rate={rates.get(input.name)} />
        ))}
      </ul>
      <div className="standing">
        {info && <span title="Times are shown in the project's zone">{info.timeZone}</span>}
        <span className="connection" role="status" data-state={state}>
          {state}
        </span>
      </div>
    </header>
  );
}

function Input({ input, rate }: { input: RelationInfo; rate?: number }): ReactNode {
  const { name, counts: { accepted = 0, rejected = 0 } = {}, source } = input;
  const reading = source && !source.caughtUp && source.bytesRead < source.bytesTotal * 0.99;
  return (
    <li data-failed={Boolean(source?.error ?? input.error)}>
      <strong>{name}</strong>
      <span>
        {formatNumber(accepted)} {accepted === 1 ? 'row' : 'rows'}
      </span>
      <span className={rejected > 0 ? 'warning' : undefined} title="The reasons are in freshet.rejects">
        {formatNumber(rejected)} rejected
      </span>
      {source && source.lost > 0 && <span className="warning">{formatNumber(source.lost)} lost</span>}
      {rate !== undefined && <span>{formatNumber(Number(rate.toPrecision(2)))}/s</span>}
      {reading && <progress aria-label={`Reading ${name}`} value={source.bytesRead} max={source.bytesTotal} />}
    </li>
  );
}
