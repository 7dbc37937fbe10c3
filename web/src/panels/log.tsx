import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { Field, LogPanel } from '../../../src/dashboards/model.ts';
import { isTemporal } from '../../../src/sql/types.ts';
import { useDraft } from '../controls/draft.ts';
import { formatNumber } from '../format/numbers.ts';
import { Icon } from '../icon.tsx';
import type { Row } from '../live/connection.ts';
import { useRows, useStore } from '../live/hooks.ts';
import { usePage } from '../page.ts';
import { Caption } from './caption.tsx';
import { clicked, isChosen, type Kind, type ViewProps } from './kind.ts';
import { marksOf, toneOf } from './log-marks.ts';
import { Table } from './table.tsx';
import { askForRows } from './table-panel.tsx';
import { Value } from './value.tsx';

const typingMs = 200;

export const logKind: Kind<LogPanel> = {
  ask: askForRows,
  searchKey: ({ id }) => `search.${id}`,
  View: LogView,
};

function LogView({ panel, feed, values, setControls }: ViewProps<LogPanel>): ReactNode {
  const live = useRows(feed);
  const scroller = useRef<HTMLDivElement>(null);
  // While the user reads, the lines stay as they were. They answer one request, and go with it.
  const asked = JSON.stringify(feed.request);
  const [hold, setHold] = useState<{ asked: string; rows: Row[]; open?: Row }>();
  const held = hold?.asked === asked ? hold : undefined;
  const rows = held?.rows ?? live;
  const follow = (): void => {
    setHold(undefined);
    scroller.current?.scrollTo({ top: 0 });
  };
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new request starts again at the newest row
  useEffect(follow, [asked]);
  const keep = (open: Row | undefined, top = scroller.current?.scrollTop ?? 0): void => {
    const holds = open !== undefined || top > 0;
    if (holds !== Boolean(held) || open !== held?.open) setHold(holds ? { asked, rows, open } : undefined);
  };

  const known = useMemo(() => held && new Set(held.rows.map((row) => feed.idOf(row))), [feed, held]);
  const fresh = known ? live.filter((row) => !known.has(feed.idOf(row))).length : 0;
  const search = feed.request?.search;
  const marks = useMemo(() => marksOf(search ?? '', panel.columns), [search, panel.columns]);
  const cell = (value: unknown, field: Field): ReactNode => (
    <span className={isTemporal(field.type) ? 'muted' : toneOf(field.name, value)}>
      <Value value={value} field={field} marks={marks.get(field.name)} />
    </span>
  );
  const sets = Object.keys(panel.click).length > 0;
  const open = held?.open;
  return (
    <div className="log">
      <Caption>
        <Search panel={panel} />
      </Caption>
      <Table
        {...{ rows, cell, scroller }}
        label={panel.title}
        fields={panel.columns}
        idOf={(row) => feed.idOf(row)}
        onScroll={(top) => keep(open, top)}
        onPick={(row) => (sets ? setControls(clicked(panel, row, values)) : keep(row === open ? undefined : row))}
        isPicked={(row) => (sets ? isChosen(panel, row, values) : row === open)}
      />
      {fresh > 0 && (
        <button type="button" className="button primary small fresh" onClick={follow}>
          {formatNumber(fresh)}
          {fresh === panel.limit && '+'} new {fresh === 1 ? 'row' : 'rows'}
        </button>
      )}
      {open && (
        <div className="line">
          <dl className="scroller facts" tabIndex={0}>
            {panel.columns.map((field) => (
              <div key={field.name}>
                <dt>{field.label}</dt>
                <dd>{cell(open[field.name], field)}</dd>
              </div>
            ))}
          </dl>
          <button
            type="button"
            className="button quiet small square"
            aria-label="Close the row"
            onClick={() => keep(undefined)}
          >
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  );
}

function Search({ panel }: { panel: LogPanel }): ReactNode {
  const { address } = usePage();
  const key = logKind.searchKey?.(panel) as string;
  const search = useStore(address, (state) => state.get(key) ?? '');
  const [draft, setDraft] = useDraft(search);
  useEffect(() => {
    if (draft === search) return;
    // Back undoes a search as a whole, and not letter by letter.
    const timer = setTimeout(() => address.change({ [key]: draft || undefined }, Boolean(search && draft)), typingMs);
    return () => clearTimeout(timer);
  }, [address, key, draft, search]);
  return (
    <input
      type="search"
      className="input small"
      aria-label={`Search ${panel.title}`}
      placeholder="Search"
      title={'Every word must match: a*b, "two words", column:word, -without'}
      spellCheck={false}
      value={draft}
      onChange={(event) => setDraft(event.target.value)}
    />
  );
}
