import { cellText, type Row } from './cells.ts';
import type { Column } from './sql/database.ts';
import { isNumeric, isTemporal } from './sql/types.ts';

/** A spreadsheet runs a cell that starts like this, quoted or not. */
const formula = /^(\s*[=+\-@]|[\t\r])/;
const month =
  /(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?)/
    .source;
/** Text that a spreadsheet would take for a number, a date, a time, a truth value or an error. */
const convertible = [
  /^[$€£(]?\.?\d[\d,]*(\.\d*)?(e[+-]?\d+)?[%)]?$/i,
  /^\d{1,4}(([-/:]\d{1,4}){1,2}|(\.\d{1,4}){2})([ T]\d\d?(:\d\d){1,2}(\.\d+)?)?( ?[ap]m)?$/i,
  new RegExp(`^(\\d\\d?[- ]?${month}([- ]\\d{2,4})?|${month}[- ]?\\d{1,4}(, \\d{4})?)$`, 'i'),
  /^(true|false|#n\/a)$/i,
];
/** It is shown as it is written, even as a number. */
const shortInteger = /^(0|[1-9]\d{0,10})$/;

/** NULL is an empty cell, and empty text is `""`. An apostrophe leads text that could run as a formula. */
export function renderCsv(columns: Column[], rows: Row[]): string {
  return lines(columns, rows, couldRun).join('\n');
}

/** For a file that is opened by a double click: it also marks its encoding, and whatever would lose digits or form. */
export function renderSpreadsheetCsv(columns: Column[], rows: Row[]): string {
  return `\uFEFF${lines(columns, rows, (text, type) => couldRun(text, type) || wouldChange(text, type)).join('\r\n')}\r\n`;
}

function couldRun(text: string, type: string): boolean {
  return formula.test(text) && !isNumeric(type);
}

function wouldChange(text: string, type: string): boolean {
  if (isNumeric(type)) return /^-?\d{16,}$/.test(text);
  if (isTemporal(type) || type === 'TIME' || type === 'BOOLEAN' || shortInteger.test(text)) return false;
  return convertible.some((form) => form.test(text.trim()));
}

function lines(columns: Column[], rows: Row[], needsMark: (text: string, type: string) => boolean): string[] {
  const cell = (value: unknown, type: string): string => {
    if (value == null) return '';
    const plain = cellText(value);
    const text = needsMark(plain, type) ? `'${plain}` : plain;
    return text === '' || /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const header = columns.map(({ name }) => cell(name, 'VARCHAR'));
  return [header, ...rows.map((row) => columns.map(({ name, type }) => cell(row[name], type)))].map((cells) =>
    cells.join(','),
  );
}
