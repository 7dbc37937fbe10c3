import { useVirtualizer } from '@tanstack/react-virtual';
import {
  type CSSProperties,
  type KeyboardEvent,
  type ReactNode,
  type RefObject,
  useId,
  useMemo,
  useRef,
  useState,
} from 'react';
import { type RowId, sortRows } from '../../../src/client/rows.ts';
import { fieldOf } from '../../../src/dashboards/fields.ts';
import type { Field } from '../../../src/dashboards/model.ts';
import type { Column } from '../../../src/sql/database.ts';
import { isNumeric, isTemporal } from '../../../src/sql/types.ts';
import { isAmount } from '../format/values.ts';
import type { Row } from '../live/connection.ts';
import { useDateless } from './dateless.ts';
import { useRem } from './presence.ts';
import { useTracks } from './tracks.ts';
import { Value } from './value.tsx';

export interface TableProps {
  label: string;
  fields: Field[];
  rows: Row[];
  /** Without it, a row is known by its place. */
  idOf?(row: Row): RowId;
  /** The name of the column that the rows are sorted by, with a leading `-` for descending order. */
  sort?: string;
  /** A third click on a heading gives `undefined`. */
  onSort?(sort: string | undefined): void;
  /** A click on a row, or Enter. */
  onPick?(row: Row): void;
  isPicked?(row: Row): boolean;
  /** In place of a plain `Value`. */
  cell?(value: unknown, field: Field): ReactNode;
  scroller?: RefObject<HTMLDivElement | null>;
  onScroll?(top: number): void;
}

const rowRem = 1.625;

/** Draws only the rows in sight. The focus stays on the table as a whole, so that no row takes it along as it goes. */
export function Table(props: TableProps): ReactNode {
  const { label, rows, idOf, sort, onSort, onPick, isPicked, cell, onScroll } = props;
  const own = useRef<HTMLDivElement>(null);
  const scroller = props.scroller ?? own;
  const cursorId = useId();
  const [cursor, setCursor] = useState<RowId>();
  const rowHeight = Math.round(useRem() * rowRem);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    // A new function makes it measure again.
    getItemKey: useMemo(() => (place: number) => place * rowHeight, [rowHeight]),
    paddingStart: rowHeight,
    scrollPaddingStart: rowHeight,
    overscan: 6,
  });
  const idAt = (place: number): RowId => idOf?.(rows[place] as Row) ?? place;
  const places = virtualizer.getVirtualItems().map(({ index }) => index);
  const drawn = places.map((place) => rows[place] as Row);
  const fields = useDateless(props.fields, drawn, scroller);
  const tracks = useTracks(fields, drawn);

  const press = (event: KeyboardEvent): void => {
    if (event.target !== event.currentTarget || !onPick || rows.length === 0) return;
    const at = rows.findIndex((_, place) => idAt(place) === cursor);
    const moves: Record<string, number> = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1 };
    const move = moves[event.key];
    if (move !== undefined) {
      const next = Math.min(Math.max(move, 0), rows.length - 1);
      setCursor(idAt(next));
      virtualizer.scrollToIndex(next);
    } else if (at >= 0 && (event.key === 'Enter' || event.key === ' ')) onPick(rows[at] as Row);
    else return;
    event.preventDefault();
  };
  const click = (place: number): void => {
    // The end of a drag over some text is no choice of a row.
    if (!onPick || getSelection()?.isCollapsed === false) return;
    setCursor(idAt(place));
    onPick(rows[place] as Row);
  };

  return (
    <div
      className="scroller sheet"
      ref={scroller}
      onScroll={onScroll && ((event) => onScroll(event.currentTarget.scrollTop))}
    >
      {/* biome-ignore lint/a11y/useAriaPropsSupportedByRole: it is a grid whenever it has a cursor */}
      <table
        className="records"
        style={{ '--tracks': tracks, '--row': `${rowHeight}px` } as CSSProperties}
        role={onPick && 'grid'}
        aria-label={label}
        aria-rowcount={rows.length + 1}
        aria-activedescendant={places.some((place) => idAt(place) === cursor) ? cursorId : undefined}
        tabIndex={0}
        onKeyDown={press}
      >
        <thead>
          <tr aria-rowindex={1}>
            {fields.map((field) => (
              <Heading key={field.name} {...{ field, sort, onSort }} />
            ))}
          </tr>
        </thead>
        <tbody style={{ height: rows.length * rowHeight, paddingTop: (places[0] ?? 0) * rowHeight }}>
          {places.map((place) => {
            const [row, id] = [rows[place] as Row, idAt(place)];
            return (
              <tr
                key={id}
                id={id === cursor ? cursorId : undefined}
                aria-rowindex={place + 2}
                aria-selected={onPick && isPicked?.(row)}
                onClick={() => click(place)}
              >
                {fields.map((field) => (
                  <td
                    key={field.name}
                    className={isAmount(field) ? 'quantity' : isTemporal(field.type) ? 'instant' : undefined}
                  >
                    {cell ? cell(row[field.name], field) : <Value value={row[field.name]} field={field} />}
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

function Heading({ field, sort, onSort }: { field: Field } & Pick<TableProps, 'sort' | 'onSort'>): ReactNode {
  const [up, down] = [field.name, `-${field.name}`];
  const [first, second] = isAmount(field) ? [down, up] : [up, down];
  const next = sort === first ? second : sort === second ? undefined : first;
  return (
    <th
      scope="col"
      className={isAmount(field) ? 'quantity' : undefined}
      aria-sort={sort === up ? 'ascending' : sort === down ? 'descending' : undefined}
      title={`${field.name}: ${field.type}`}
    >
      {onSort ? (
        <button type="button" onClick={() => onSort(next)}>
          {field.label}
        </button>
      ) : (
        field.label
      )}
    </th>
  );
}

/** A whole result, under its columns' own names and with its numbers unrounded. It is sorted here in the page. */
export function ResultTable({ label, columns, rows }: { label: string; columns: Column[]; rows: Row[] }): ReactNode {
  const [chosen, setSort] = useState<string>();
  const sort = columns.some(({ name }) => name === chosen?.replace(/^-/, '')) ? chosen : undefined;
  const fields = useMemo(() => columns.map((column) => ({ ...fieldOf(column), label: column.name })), [columns]);
  const sorted = useMemo(() => sortRows(rows, columns, sort ? [sort] : []), [rows, columns, sort]);
  const cell = (value: unknown, field: Field): ReactNode => (
    <Value value={value} field={isNumeric(field.type) ? { name: field.name, type: 'VARCHAR' } : field} />
  );
  return <Table {...{ label, fields, sort, cell }} rows={sorted} onSort={setSort} />;
}
