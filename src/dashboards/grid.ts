import type { Panel } from './model.ts';

const gridColumns = 12;

/** A panel, and the size that its file gives it. */
export interface Sized {
  panel: Panel;
  width?: number;
  height?: number;
}

/** Gives each panel an id of its own, and stretches the sizes that are not written so that each row is full and even. */
export function layOut(items: Sized[]): Panel[] {
  const ids = new Set<string>();
  return rowsOf(items)
    .flatMap(filled)
    .map((panel) => {
      // An id outlasts edits around its panel, so that the page keeps that panel as it is.
      let { id } = panel;
      for (let count = 2; ids.has(id); count++) id = `${panel.id}-${count}`;
      ids.add(id);
      return { ...panel, id };
    });
}

function widthOf(row: Sized[]): number {
  return row.reduce((sum, { panel }) => sum + panel.width, 0);
}

function rowsOf(items: Sized[]): Sized[][] {
  const rows: Sized[][] = [];
  for (const item of items) {
    const row = rows.at(-1) ?? [];
    const last = row.at(-1);
    // Numbers are low, and keep to a row of their own unless a width says otherwise.
    const apart =
      last && !last.width && !item.width && (last.panel.type === 'number') !== (item.panel.type === 'number');
    if (last && !apart && widthOf([...row, item]) <= gridColumns) row.push(item);
    else rows.push([item]);
  }
  return rows;
}

function filled(row: Sized[]): Panel[] {
  const free = row.filter(({ width }) => width === undefined);
  const height = Math.max(...row.map(({ panel }) => panel.height));
  let [room, wanted] = [gridColumns - widthOf(row) + widthOf(free), widthOf(free)];
  return row.map((item) => {
    const width = item.width ?? Math.round((room * item.panel.width) / wanted);
    if (item.width === undefined) [room, wanted] = [room - width, wanted - item.panel.width];
    return { ...item.panel, width, height: item.height ?? height };
  });
}
