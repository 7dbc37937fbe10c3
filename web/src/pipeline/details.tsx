import './details.css';
import { type ReactNode, useId, useMemo } from 'react';
import type { Dashboard } from '../../../src/dashboards/model.ts';
import { identifier } from '../../../src/sql/quote.ts';
import { useAdmin } from '../access/role.tsx';
import { Link } from '../link.tsx';
import { Board } from '../panels/board.tsx';
import { boardOf, projectBoard } from './charts.ts';
import { Fact, Neighbours, RelationFacts, SourceFacts } from './facts.tsx';
import { Measure } from './measure.tsx';
import { isOwn, type Part } from './parts.ts';
import { processId } from './samples.ts';
import { useScene } from './scene.ts';

export function Details({ part }: { part: Part }): ReactNode {
  const { choose, samples } = useScene();
  const titleId = useId();
  const admin = useAdmin();
  const { id, kind, name, connector, off } = part;
  const relation = kind === 'source' ? undefined : part.relation;
  const past = samples.get(id)?.findLast((sample) => sample.error)?.error;
  return (
    <section className="part-details" aria-labelledby={titleId}>
      <div className="card">
        <header>
          <h2 id={titleId}>{name}</h2>
          <span className="muted">{connector ? `${connector} ${kind}` : kind}</span>
          {admin && relation && !relation.parameters?.some(({ required }) => required) && (
            <Link className="button small" to={{ page: 'sql', sql: selectOf(name) }}>
              Query
            </Link>
          )}
          <button type="button" className="button small quiet" onClick={() => choose(undefined)}>
            Close
          </button>
        </header>
        {part.error && (
          <div className="failure">
            <pre>{part.error}</pre>
          </div>
        )}
        <dl>
          <Fact label="Recent error">{!part.error && past}</Fact>
          {kind === 'source' ? <SourceFacts part={part} /> : <RelationFacts part={part} />}
          {kind === 'sink' && (
            <>
              <Fact label="State">{off ? `It ${off}` : part.error ? 'Failing' : 'Delivering'}</Fact>
              <Fact label="Refused">
                {admin && <Link to={{ page: 'rejects', by: 'sink', of: name }}>See the rows</Link>}
              </Fact>
            </>
          )}
          <Neighbours part={part} />
        </dl>
        {relation?.sql && (
          <details open>
            <summary>SQL</summary>
            <pre>{relation.sql}</pre>
          </details>
        )}
        {relation && (
          <details open={!relation.sql}>
            <summary>Columns</summary>
            <dl className="columns">
              {relation.columns.map((column) => (
                <Fact key={column.name} label={column.name}>
                  {column.type.replace('TIMESTAMP WITH TIME ZONE', 'TIMESTAMPTZ')}
                </Fact>
              ))}
            </dl>
          </details>
        )}
      </div>
      <Charts dashboard={boardOf(part)} />
    </section>
  );
}

/** Shown while no part is chosen. */
export function Overview(): ReactNode {
  const { parts, samples } = useScene();
  const last = samples.get(processId)?.at(-1);
  const failing = parts.filter(({ error }) => error).length;
  return (
    <section className="part-details" aria-label="The whole project">
      <dl className="card vitals">
        <Fact label="Failing">{failing > 0 ? <span className="failing">{failing}</span> : 'None'}</Fact>
        <Fact label="Processor">
          <Measure sample={last} column="cpu_pct" />
        </Fact>
        <Fact label="Memory">
          <Measure sample={last} column="memory_bytes" />
        </Fact>
      </dl>
      <Charts dashboard={projectBoard()} />
    </section>
  );
}

/** The description comes anew every second, and a chart must not start over for it. */
function Charts({ dashboard }: { dashboard: Dashboard }): ReactNode {
  const text = JSON.stringify(dashboard);
  const steady = useMemo((): Dashboard => JSON.parse(text), [text]);
  return steady.panels.length > 0 && <Board dashboard={steady} />;
}

const selectOf = (name: string): string => `FROM ${isOwn(name) ? name : identifier(name)} LIMIT 100`;
