import { memo, type ReactNode, useEffect, useMemo, useReducer } from 'react';
import type { Field, MapPanel } from '../../../src/dashboards/model.ts';
import type { Row } from '../live/connection.ts';
import type { Feed } from '../live/feed.ts';
import { Value } from '../panels/value.tsx';
import { shownFields } from './fields.ts';
import type { MarkSet } from './marks.ts';

/** Past this many marks nobody reads them through, and a few must do as a sample. */
const WHOLE = 500;
const SAMPLE = 20;
/** A sample follows its rows at this pace, and not with each update. */
const SAMPLE_MS = 5000;

/** The marks as a table, for screen readers. */
export function Listing({ panel, marks, feed }: { panel: MapPanel; marks: MarkSet; feed: Feed }): ReactNode {
  const fields = useMemo(() => shownFields(panel), [panel]);
  const [, render] = useReducer((renders: number) => renders + 1, 0);
  useEffect(() => {
    let timer: number | undefined;
    const catchUp = (): void => {
      timer = undefined;
      render();
    };
    const stop = feed.listen(() => {
      if (marks.count <= WHOLE) render();
      else timer ??= window.setTimeout(catchUp, SAMPLE_MS);
    });
    // Rows may have changed since the first render.
    render();
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [feed, marks]);
  const rows = Array.from({ length: marks.count > WHOLE ? SAMPLE : marks.count }, (_, slot) => marks.rows.at(slot));
  const noun = marks.count === 1 ? marks.kind.slice(0, -1) : marks.kind;
  return (
    <div className="visually-hidden map-listing">
      <table>
        <caption>
          {rows.length < marks.count && `${rows.length} of `}
          {marks.count.toLocaleString()} {noun}
        </caption>
        <thead>
          <tr>
            {fields.map(({ name, label }) => (
              <th key={name} scope="col">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <Line key={feed.idOf(row)} row={row} fields={fields} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

const Line = memo(({ row, fields }: { row: Row; fields: Field[] }) => (
  <tr>
    {fields.map((field) => (
      <td key={field.name}>
        <Value value={row[field.name]} field={field} />
      </td>
    ))}
  </tr>
));
