import { type ReactNode, useState } from 'react';
import type { RelationInfo } from '../../../src/api.ts';
import { Icon } from '../icon.tsx';
import { useStore } from '../live/hooks.ts';
import { usePage } from '../page.ts';
import { shortType } from './completion.ts';
import { nameSql } from './dialect.ts';

interface Actions {
  show(relation: RelationInfo): void;
  insert(sql: string): void;
}

const groups = { stream: 'Streams', table: 'Tables', view: 'Views', query: 'Queries', own: 'Freshet' };

const groupOf = ({ name, kind }: RelationInfo): string => (name.startsWith('freshet.') ? 'own' : kind);

/** The project's relations and their columns. */
export function Relations(actions: Actions): ReactNode {
  const relations = useStore(usePage().project, ({ info }) => info?.relations) ?? [];
  const [filter, setFilter] = useState('');
  const matches = ({ name }: { name: string }): boolean => name.toLowerCase().includes(filter.trim().toLowerCase());
  const found = relations.filter((relation) => matches(relation) || relation.columns.some(matches));
  return (
    <section className="card relations" aria-label="Relations">
      <input
        className="input"
        type="search"
        aria-label="Find a relation or a column"
        placeholder="Find a relation or a column"
        value={filter}
        onChange={({ target }) => setFilter(target.value)}
      />
      <div className="scroller">
        {Object.entries(groups).map(([group, title]) => {
          const members = found.filter((relation) => groupOf(relation) === group);
          return (
            members.length > 0 && (
              <div key={group}>
                <h2>{title}</h2>
                <ul>
                  {members.map((relation) => {
                    const only = matches(relation) ? undefined : relation.columns.filter(matches);
                    return <Entry key={relation.name} {...{ relation, only }} {...actions} />;
                  })}
                </ul>
              </div>
            )
          );
        })}
        {found.length === 0 && <p className="muted">Nothing has that name.</p>}
      </div>
    </section>
  );
}

/** `only` holds the columns that a search has found. */
function Entry({
  relation,
  only,
  show,
  insert,
}: Actions & { relation: RelationInfo; only?: RelationInfo['columns'] }): ReactNode {
  const [opened, setOpened] = useState(false);
  const { name, parameters = [] } = relation;
  const columns = opened ? relation.columns : only;
  return (
    <li>
      <div className="entry">
        <button
          type="button"
          aria-label={`Columns of ${name}`}
          aria-expanded={opened}
          onClick={() => setOpened(!opened)}
        >
          <Icon name={columns ? 'down' : 'forward'} />
        </button>
        <button type="button" title={`Show the rows of ${name}`} onClick={() => show(relation)}>
          {name}
          {parameters.length > 0 && <span className="muted">({parameters.map((one) => one.name).join(', ')})</span>}
        </button>
      </div>
      {columns && (
        <ul className="entry-columns">
          {columns.map((column) => (
            <li key={column.name}>
              <button
                type="button"
                title={`Insert ${column.name} (${shortType(column)})`}
                onClick={() => insert(nameSql(column.name))}
              >
                <span>{column.name}</span> <span className="muted">{shortType(column)}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
    </li>
  );
}
