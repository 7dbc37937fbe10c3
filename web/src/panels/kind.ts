// What a type of panel gives the frame, and what it gets from it.
import type { ComponentType } from 'react';
import type { Period, ReadOptions, RelationInfo } from '../../../src/api.ts';
import type { Panel } from '../../../src/dashboards/model.ts';
import { exactText } from '../format/values.ts';
import type { Row } from '../live/connection.ts';
import type { Feed } from '../live/feed.ts';

export interface Kind<P extends Panel = Panel> {
  /**
   * The request's columns, order, limit and summary. The frame adds the parameters, `where` and the range, and the
   * columns that `click` and the order need. It subscribes again only when the content changes.
   */
  ask(panel: P, context: AskContext): ReadOptions;
  /** Fills its box, a flex column. It stays mounted in every state, and through changes of the request. */
  View: ComponentType<ViewProps<P>>;
  /** The view is of use without rows, as a map is. Notices then float over it, and it reaches the card's edges. */
  backdrop?: boolean;
  /** The key of the URL whose text the rows are searched for. */
  searchKey?(panel: P): string;
}

/** What a module that holds some kinds exports as `kinds`. */
export type Kinds = { [Type in Panel['type']]?: Kind<Panel & { type: Type }> };

export interface AskContext {
  relation: RelationInfo;
  /** The panel's width, rounded up to a step. */
  pixels: number;
  period?: Period;
}

/** Each control's value, by its name. An empty control has none. */
export type Values = Readonly<Record<string, string | undefined>>;

export interface ViewProps<P extends Panel = Panel> {
  panel: P;
  feed: Feed;
  /** A new object about once a second, as its watermark moves. */
  relation: RelationInfo;
  /** The time control's range, if it applies to this panel. `spanOf` gives its ends. */
  period?: Period;
  values: Values;
  /** `undefined` empties a control. */
  setControls(changes: Values): void;
  /** Sets the time control to a past range, in epoch milliseconds. Absent if that would not affect this panel. */
  zoom?: (from: number, to: number) => void;
  /** Options that override those of `ask`, as when a table is sorted. Each call replaces the last. */
  refine(options: ReadOptions): void;
}

/** What a click on a row sets: pass it to `setControls`. A click on the row that is chosen lets go of it. */
export function clicked(panel: Panel, row: Row, values: Values): Values {
  const chosen = isChosen(panel, row, values);
  return Object.fromEntries(
    Object.entries(panel.click).map(([control, column]) => [
      control,
      chosen || row[column] == null ? undefined : exactText(row[column]),
    ]),
  );
}

/** Whether the controls hold what a click on this row would set. */
export function isChosen({ click }: Panel, row: Row, values: Values): boolean {
  const pairs = Object.entries(click);
  return pairs.length > 0 && pairs.every(([control, column]) => values[control] === exactText(row[column]));
}

/** A period's ends in epoch milliseconds. A live one ends at the present, and an open start is undefined. */
export function spanOf(
  period: Period | undefined,
  { present }: Pick<RelationInfo, 'present'>,
): { from?: number; to: number } {
  const end = period?.until ?? present;
  const to = end ? Date.parse(end) : Date.now();
  if (period?.lastMs !== undefined) return { from: to - period.lastMs, to };
  return { from: period?.since ? Date.parse(period.since) : undefined, to };
}
