import './card.css';
import type { ReactNode } from 'react';
import { formatNumber } from '../format/numbers.ts';
import { Measure } from './measure.tsx';
import { isOwn, type Part } from './parts.ts';
import type { Sample } from './samples.ts';
import { useScene } from './scene.ts';

/** A part at a glance. A click opens or closes its details. */
export function Card({ part }: { part: Part }): ReactNode {
  const { samples, chosen, choose } = useScene();
  const { id, kind, name, connector, off } = part;
  const history = samples.get(id) ?? [];
  const rejected = part.relation?.counts?.rejected ?? 0;
  const state = part.error ? 'failed' : off ? 'off' : 'running';
  return (
    <button
      type="button"
      className="part"
      data-part={id}
      data-kind={kind}
      data-state={state}
      aria-pressed={chosen === id}
      title={part.error ?? (off && `${name} ${off}`)}
      onClick={() => choose(chosen === id ? undefined : id)}
    >
      {kind === 'source' ? (
        <>
          {connector}
          <span className="visually-hidden">{` source of ${name}, ${state}`}</span>
        </>
      ) : (
        <>
          <span className="part-line part-note">
            <span className="part-kind">{connector ? `${connector} ${kind}` : kind}</span>
            <Aside part={part} last={history.at(-1)} />
          </span>
          <strong title={name}>{name}</strong>
          <Standing part={part} history={history} />
          {rejected > 0 && <span className="badge">{formatNumber(rejected)} rejected</span>}
        </>
      )}
    </button>
  );
}

function Aside({ part: { relation }, last }: { part: Part; last: Sample | undefined }): ReactNode {
  if (relation?.parameters) return <span>{relation.parameters.map(({ name }) => name).join(', ')}</span>;
  if (last?.watermark_lag_ms == null) return null;
  return (
    <span title="How far the watermark is behind the clock">
      watermark <Measure sample={last} column="watermark_lag_ms" />
    </span>
  );
}

function Standing({ part: { kind, name, error, off }, history }: { part: Part; history: Sample[] }): ReactNode {
  if (kind === 'query') return null;
  if (error) return <span className="part-error">{error}</span>;
  if (off || isOwn(name)) return <span className="part-note">{off ? 'Off' : 'Written by Freshet'}</span>;
  const [label, column] = kind === 'view' ? (['refresh', 'step_ms'] as const) : (['lag', 'lag_ms'] as const);
  const timed = history.findLast((sample) => sample[column] !== null);
  return (
    <>
      <span className="part-line">
        <span className="part-rate">
          <Measure sample={history.at(-1)} column="rows_per_second" />
          <small> rows/s</small>
        </span>
        {timed && (
          <span className="part-note">
            {label} <Measure sample={timed} column={column} />
          </span>
        )}
      </span>
      <Spark history={history} />
    </>
  );
}

/** The rate, from zero up. A quiet sample is longer than the others, and takes as much more room. */
function Spark({ history }: { history: Sample[] }): ReactNode {
  const top = Math.max(...history.map((sample) => sample.rows_per_second ?? 0));
  if (history.length < 2 || top === 0) return null;
  const times = history.map(({ ts }) => Date.parse(ts));
  const [from, to] = [Math.min(...times), Math.max(...times)];
  const points = history.map(
    ({ ts, rows_per_second: rate }) => `${(Date.parse(ts) - from) / (to - from)},${1 - (rate ?? 0) / top}`,
  );
  return (
    <svg className="part-spark" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
      <polygon points={`0,1 ${points.join(' ')} 1,1`} />
      <polyline points={points.join(' ')} />
    </svg>
  );
}
