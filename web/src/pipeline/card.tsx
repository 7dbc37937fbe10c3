import './card.css';
import type { ReactNode } from 'react';
import { formatNumber } from '../format/numbers.ts';
import { Measure } from './measure.tsx';
import type { Part } from './parts.ts';
import type { Sample } from './samples.ts';
import { useScene } from './scene.ts';

/** A part at a glance. A click opens or closes its details. */
export function Card({ part }: { part: Part }): ReactNode {
  const { samples, chosen, choose } = useScene();
  const { id, kind, name, connector, off } = part;
  const history = samples.get(id) ?? [];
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
          <span className="part-line">
            <strong title={name}>{name}</strong>
            <span className="part-kind">{connector ?? kind}</span>
          </span>
          <Standing part={part} history={history} />
        </>
      )}
    </button>
  );
}

function Standing({ part, history }: { part: Part; history: Sample[] }): ReactNode {
  const { kind, relation, error, off } = part;
  if (error) return <span className="part-error">{error}</span>;
  if (off) return <span className="part-line muted">Off</span>;
  if (kind === 'query') {
    const parameters = relation?.parameters?.map(({ name }) => name).join(', ');
    return <span className="part-note">{parameters || 'No parameters'}</span>;
  }
  const last = history.at(-1);
  const rejected = relation?.counts?.rejected ?? 0;
  const [label, column] = kind === 'view' ? (['refresh', 'step_ms'] as const) : (['lag', 'lag_ms'] as const);
  return (
    <>
      <span className="part-line">
        <span className="part-rate">
          <Measure sample={last} column="rows_per_second" />
          <small>/s</small>
        </span>
        {rejected > 0 ? <span className="badge">{formatNumber(rejected)} rejected</span> : <Spark history={history} />}
      </span>
      <span className="part-line part-note">
        <span>
          {label} <Measure sample={last} column={column} />
        </span>
        {last?.watermark_lag_ms != null && (
          <span>
            watermark <Measure sample={last} column="watermark_lag_ms" />
          </span>
        )}
      </span>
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
