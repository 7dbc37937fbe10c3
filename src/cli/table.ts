import stringWidth from 'string-width';
import { cellText, type Row } from '../cells.ts';
import type { Column } from '../sql/database.ts';
import { isNumeric } from '../sql/types.ts';
import { counted, oneLine } from './terminal.ts';

/** A longer value is shown whole, but does not widen every other row. */
const MAX_PADDED_WIDTH = 120;

export function renderTable(columns: Column[], rows: Row[]): string {
  const padded = columns.map((column) => {
    const values = rows.map((row) => (row[column.name] === null ? 'NULL' : cellText(row[column.name])));
    const cells = [column.name, ...values].map(oneLine).map((text) => ({ text, width: stringWidth(text) }));
    const widest = cells.reduce((most, { width }) => Math.max(most, Math.min(width, MAX_PADDED_WIDTH)), 0);
    const alignRight = isNumeric(column.type);
    const texts = cells.map(({ text, width }) => {
      const padding = ' '.repeat(Math.max(0, widest - width));
      return alignRight ? padding + text : text + padding;
    });
    return texts.toSpliced(1, 0, '─'.repeat(widest));
  });
  const line = (index: number): string => padded.map((cells) => cells[index]).join('  ');
  const lines = Array.from({ length: rows.length + 2 }, (_, index) => line(index).trimEnd());
  return `${lines.join('\n')}\n(${counted(rows.length, 'row')})`;
}
