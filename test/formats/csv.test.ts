import { describe, expect, test } from 'vitest';
import { framed, schemaOf, useDecoding } from './harness.ts';

const { file, read } = useDecoding();
const columns = { id: 'INTEGER', full_name: 'VARCHAR', price: 'DOUBLE', day: 'DATE', paid: 'BOOLEAN' };
const csv = (text, options = {}, declared = columns) => file(schemaOf(declared, options), 'csv', text);
const rows = [
  { id: 1, full_name: 'Zoë', price: 1234.5, day: '2024-03-04', paid: true },
  { id: 2, full_name: null, price: 0.25, day: '2024-03-14', paid: false },
];
const clean = 'id,full_name,price,day,paid\n1,Zoë,1234.5,2024-03-04,true\n2,,0.25,2024-03-14,false\n';
const [header, first, second] = clean.split('\n');

describe('ordinary files read like clean ones', () => {
  test.each([
    ['clean', clean],
    ['tabs', clean.replaceAll(',', '\t')],
    ['bars', clean.replaceAll(',', '|')],
    ['semicolons and decimal commas', clean.replaceAll(',', ';').replaceAll('.', ',').replace('1234', '1.234')],
    ['thousands separators', clean.replace('1234.5', '"1,234.50"')],
    ['a byte-order mark and CRLF', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ['mixed line ends, and none at the end', `${header}\r\n${first}\n${second}`],
    ['bare carriage returns', clean.replaceAll('\n', '\r')],
    ['empty rows', `\n${header}\n\n${first}\n,,,,\n  \n${second}\n\n`],
    ['a title', `Sales, by day\nMade on 5 May,,,,\n\n${clean}`],
    ['a header in another case, with spaces', clean.replace(header, ' ID , Full Name,PRICE ,Day,"Paid"')],
    [
      'another order, and more columns',
      'paid,x,day,price,full_name,id\n1,a,2024-03-04,1234.5,Zoë,1\n0,b,2024-03-14,.25,,2',
    ],
    ['every cell in quotes', clean.replace(/[^\n]+/g, (line) => `"${line.replaceAll(',', '","')}"`)],
    ['spaces around cells', clean.replaceAll(',', ' , ')],
    ['trailing separators', clean.replaceAll('\n', ',\n')],
    ['days first, as a later row shows', clean.replace('2024-03-04', '04/03/2024').replace('2024-03-14', '14/03/2024')],
    ['months first', clean.replace('2024-03-04', '3/4/24').replace('2024-03-14', '3/14/24')],
  ])('%s', async (_, text) => {
    expect(await csv(text)).toEqual({ rows, rejects: [] });
  });

  test('the first rows need not show the order of dates or the decimal mark', async () => {
    const text = `day;price\n${'01/01/2024;5\n'.repeat(300)}02/01/2024;1.234\n13/01/2024;0,5`;
    expect((await csv(text)).rows.at(-2)).toMatchObject({ day: '2024-01-02', price: 1234 });
    expect((await csv(text.replaceAll('/01/2024', '.01.2024'))).rows.at(-2)).toMatchObject({ price: 1234 });
  });

  test('options name what cannot be found', async () => {
    const text = '1:Zoë:1234.5:2024-03-04:1\n2:NA:0.25:2024-03-14:0';
    expect(await csv(text, { header: false, separator: ':', null_values: 'NA' })).toEqual({ rows, rejects: [] });
  });

  test('quotes keep separators, line breaks and spaces, however the file is cut', async () => {
    const text = 'n,s\n1," a,""b""\r\nc "\n2,5" nail\nx,y\n4,""\n';
    const schema = schemaOf({ n: 'INTEGER', s: 'VARCHAR' });
    const expected = [
      { n: 1, s: ' a,"b"\r\nc ' },
      { n: 2, s: '5" nail' },
      { n: 4, s: null },
    ];
    expect((await file(schema, 'csv', text)).rows).toEqual(expected);
    for (const step of [1, 7]) {
      expect(await read(schema, framed('csv', text, schema, step))).toMatchObject({
        rows: expected,
        rejects: [{ origin: 'input:5' }],
      });
    }
  });
});

test('a bad row costs only itself, and keeps its text and line', async () => {
  const bad = [
    ['1.7,a,1,2024-03-04,1', 'column "id": "1.7" is not a valid INTEGER'],
    ['NA,a,1,2024-03-04,1', 'column "id": "NA" is not a valid INTEGER; if it means NULL, name it in null_values'],
    ['3,a', 'it has 2 cells in place of 5'],
    ['3,a,1,2024-03-04,1,more', 'it has 6 cells in place of 5'],
    ['3,"open,1,2024-03-04,1', 'a quote is not closed at the end of its cell'],
  ];
  expect(await csv([header, first, '', ...bad.map(([raw]) => raw), second].join('\n'))).toEqual({
    rows,
    rejects: bad.map((reject, i) => [`input:${i + 4}`, ...reject]),
  });
});

test.each(['1.7', '1_0', '0x10', 'true', '3000000000', '1.00000000000000000001'])(
  '%s among whole numbers is a reject',
  async (cell) => {
    const { rows, rejects } = await csv(`a,b\n1,2\n${cell},3\n`, {}, { a: 'INTEGER', b: 'DOUBLE' });
    expect([rows, rejects.length]).toEqual([[{ a: 1, b: 2 }], 1]);
  },
);

test('long integers keep their digits', async () => {
  const { rows } = await csv('a,b\n1,x\n9007199254740993,y', {}, { a: 'BIGINT', b: 'VARCHAR' });
  expect(rows[1].a).toBe('9007199254740993');
});

describe('what cannot be told is refused, with the option that settles it', () => {
  const refusal = (message, hint) => ({
    message: expect.stringContaining(message),
    hint: expect.stringContaining(hint),
  });

  test('an ambiguous date', async () => {
    const text = 'id,day\n1,03/04/2024\n';
    await expect(csv(text)).rejects.toMatchObject(refusal('"03/04/2024" in column "day" is ambiguous', 'date_order'));
    expect((await csv(text, { date_order: 'month_first' })).rows).toMatchObject([{ day: '2024-03-04' }]);
  });

  test('an ambiguous number', async () => {
    const text = 'id;price\n1;1,234\n';
    await expect(csv(text)).rejects.toMatchObject(refusal('"1,234" in column "price" is ambiguous', 'decimal_mark'));
    expect((await csv(text, { decimal_mark: ',' })).rows).toMatchObject([{ price: 1.234 }]);
  });

  test('a whole number that may be thousands, between tabs', async () => {
    const text = 'id\tprice\n2.000\t1\n';
    await expect(csv(text)).rejects.toMatchObject(refusal('"2.000" in column "id" is ambiguous', 'decimal_mark'));
    expect((await csv(`${text}3\t1,5\n`)).rows).toMatchObject([{ id: 2000 }, { id: 3 }]);
    expect((await csv(`${text}3\t1.5\n`)).rows).toMatchObject([{ id: 2 }, { id: 3 }]);
  });

  test("a spreadsheet's serial numbers", () =>
    expect(csv('id,day\n1,45365\n')).rejects.toMatchObject(refusal('serial numbers', 'epoch')));

  test('no declared column', () =>
    expect(csv('a,b\n1,2\n')).rejects.toMatchObject(refusal('has none of the declared columns', 'header = false')));

  test('UTF-16', async () => {
    const bytes = Buffer.from(`\ufeff${clean}`, 'utf16le');
    await expect(csv(bytes)).rejects.toMatchObject(refusal('is UTF-16', "encoding = 'utf-16le'"));
    const schema = schemaOf(columns, { encoding: 'utf-16le' });
    expect((await read(schema, framed('csv', bytes, schema, 151))).rows).toEqual(rows);
  });

  test('a line in another encoding', async () => {
    const bytes = Buffer.from(clean.replace('Zoë', 'Zoë\x80'), 'latin1');
    expect(await csv(bytes)).toEqual({
      rows: [rows[1]],
      rejects: [['input:2', expect.any(String), expect.stringContaining('encoding =')]],
    });
    expect((await csv(bytes, { encoding: 'windows-1252' })).rows[0].full_name).toBe('Zoë€');
  });
});
