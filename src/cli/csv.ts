import type { Column } from '../sql/database.ts';
import { cellText, isNumeric, type Row } from './cells.ts';

/** NULL is an empty cell, and empty text is `""`. */
export function renderCsv(columns: Column[], rows: Row[]): string {
  const writers = columns.map((column) => {
    const write = isNumeric(column) ? String : textCell;
    return (row: Row): string => (row[column.name] === null ? '' : write(cellText(row[column.name])));
  });
  const header = columns.map(({ name }) => textCell(name)).join(',');
  return [header, ...rows.map((row) => writers.map((write) => write(row)).join(','))].join('\n');
}

/** A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe leads it. */
function textCell(text: string): string {
  const inert = /^(\s*[=+\-@]|[\t\r])/.test(text) ? `'${text}` : text;
  return inert === '' || /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
