import type { ReactNode } from 'react';
import { useAdmin } from '../access/role.tsx';
import { formatDuration, formatNumber } from '../format/numbers.ts';
import { Link } from '../link.tsx';
import { Value } from '../panels/value.tsx';
import type { Part } from './parts.ts';
import { useScene } from './scene.ts';

export function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  if (!children) return null;
  return (
    <div>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

export function SourceFacts({ part: { name, relation, off } }: { part: Part }): ReactNode {
  const { source, connector, format } = relation ?? {};
  const state = source?.error ? 'Failing' : source?.caughtUp ? 'Caught up' : 'Reading';
  const bytes = (count = 0): string => formatNumber(count, 'bytes');
  return (
    <>
      <Fact label="State">{connector && (off ? `It ${off}` : state)}</Fact>
      <Fact label="Read">{source?.bytesTotal && `${bytes(source.bytesRead)} of ${bytes(source.bytesTotal)}`}</Fact>
      <Fact label="Lost">{source?.lost && `${formatNumber(source.lost)} messages`}</Fact>
      <Fact label="Format">{format}</Fact>
      <Fact label="POST to">
        {!connector && <code>{new URL(`api/v1/streams/${encodeURIComponent(name)}`, document.baseURI).pathname}</code>}
      </Fact>
    </>
  );
}

export function RelationFacts({ part: { name, kind, relation } }: { part: Part }): ReactNode {
  const admin = useAdmin();
  if (!relation) return null;
  const { counts, watermark, key, retentionMs, upkeep, parameters } = relation;
  const count = (value: number): ReactNode => <Value value={value} field={{ name: 'count', type: 'BIGINT' }} />;
  const time = relation.columns.find((column) => column.name === relation.time);
  return (
    <>
      <Fact label="Accepted">{counts && count(counts.accepted)}</Fact>
      <Fact label="Rejected">
        {admin && counts?.rejected ? (
          <Link to={{ page: 'rejects', of: name }}>{count(counts.rejected)}</Link>
        ) : (
          counts && count(counts.rejected)
        )}
      </Fact>
      <Fact label="Watermark">
        {watermark && <Value value={watermark} field={time ?? { name, type: 'TIMESTAMP WITH TIME ZONE' }} />}
      </Fact>
      <Fact label="Key">{key[0] !== '_id' && key.join(', ')}</Fact>
      <Fact label="Retention">{kind === 'view' && (retentionMs ? formatDuration(retentionMs) : 'Forever')}</Fact>
      <Fact label="Maintained">{upkeep && <span className="lines">{upkeep.stages.join('\n')}</span>}</Fact>
      <Fact label="Keeps">{upkeep?.state}</Fact>
      <Fact label="Parameters">
        {parameters
          ?.map((parameter) => `${parameter.name} ${parameter.type}${parameter.required ? '' : ' (optional)'}`)
          .join(', ')}
      </Fact>
    </>
  );
}

/** What it reads and what reads it, each a click away. */
export function Neighbours({ part }: { part: Part }): ReactNode {
  const { parts, choose } = useScene();
  const links = (neighbours: Part[]): ReactNode =>
    neighbours.length > 0 &&
    neighbours.map(({ id, kind, name, connector }) => (
      <button key={id} type="button" className="neighbour" onClick={() => choose(id)}>
        {kind === 'source' ? connector : name}
      </button>
    ));
  return (
    <>
      <Fact label="Reads">{links(parts.filter(({ id }) => part.reads.includes(id)))}</Fact>
      <Fact label="Feeds">{links(parts.filter(({ reads }) => reads.includes(part.id)))}</Fact>
    </>
  );
}
