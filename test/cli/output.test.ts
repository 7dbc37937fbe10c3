import { expect, test } from 'vitest';
import { renderTable } from '../../src/cli/table.ts';
import { printable } from '../../src/cli/terminal.ts';
import { renderCsv, renderSpreadsheetCsv } from '../../src/csv.ts';

const columns = [
  { name: 'text', type: 'VARCHAR' },
  { name: 'n', type: 'BIGINT' },
];

test('CSV keeps text from running as a formula, and leaves numbers alone', () => {
  const texts = ['=1+1', ' @SUM(A1)', '-2+3', '\t+1', 'a;=1', 'say "hi",\nbye', '', null, ['=1']];
  const rows = texts.map((text) => ({ text, n: -1 }));
  expect(renderCsv(columns, [...rows, { text: 'x', n: '-9007199254740993' }]).split('\n')).toEqual([
    'text,n',
    "'=1+1,-1",
    "' @SUM(A1),-1",
    "'-2+3,-1",
    `"'\t+1",-1`,
    '"a;=1",-1',
    '"say ""hi"",',
    'bye",-1',
    '"",-1',
    ',-1',
    '"[""=1""]",-1',
    'x,-9007199254740993',
  ]);
  expect(renderCsv([{ name: '=A1', type: 'INTEGER' }], [])).toBe("'=A1");
});

test('a table lines up wide characters, and shows control characters as escapes', () => {
  const rows = [
    { text: '東京', n: 1000 },
    { text: '\x1b[2J\n', n: null },
  ];
  expect(renderTable(columns, rows).split('\n')).toEqual([
    'text            n',
    '───────────  ────',
    '東京         1000',
    '\\u001b[2J\\n  NULL',
    '(2 rows)',
  ]);
});

test('JSON made printable holds no command for a terminal, and means the same', () => {
  const text = 'a\x9b2J\x7f\u202e\r\x07';
  const shown = printable(JSON.stringify(text));
  expect(shown).toMatch(/^[ -~]+$/);
  expect(JSON.parse(shown)).toBe(text);
});

test('CSV for a spreadsheet also marks what would turn into a number or a date', () => {
  const changed = ['=1', '007', '1E5', '1.10', '123456789012', '2015-06', '1/2', '10:30', 'SEPT2', '1-Mar', 'true'];
  const kept = ['12', '10.0.0.1', 'market1', 'v1.2', '5 apples'];
  const cells = (type, values) =>
    renderSpreadsheetCsv(
      [{ name: 'x', type }],
      values.map((x) => ({ x })),
    )
      .split('\r\n')
      .slice(1, -1);
  expect(cells('VARCHAR', [...changed, ...kept])).toEqual([...changed.map((text) => `'${text}`), ...kept]);
  expect(cells('BIGINT', [-7, '9007199254740993'])).toEqual(['-7', "'9007199254740993"]);
  expect(cells('DATE', ['2026-01-31'])).toEqual(['2026-01-31']);
});
