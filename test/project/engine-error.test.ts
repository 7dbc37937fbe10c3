import { expect, onTestFinished, test } from 'vitest';
import { textOf } from '../../src/project/diagnostic.ts';
import { diagnosticFromDuckDB } from '../../src/project/engine-error.ts';
import { renderDiagnostics } from '../../src/project/render.ts';
import { Database } from '../../src/sql/database.ts';

const spanOf = (sql) => ({ file: 'p.sql', source: `-- é\n${sql};`, start: 5, end: 5 + sql.length });

test.each([
  [`SELECT 'nam' /* nam */, nam FROM birds`, 'nam', 24, 'unknown column "nam"', 'did you mean "name"?'],
  ['FROM bird', 'bird', 5, 'unknown stream, table or view "bird"', 'did you mean "birds"?'],
  ['FROM nosuch', 'nosuch', 5, 'unknown stream, table or view "nosuch"', expect.not.stringContaining('pg_')],
  ['FROM a.b', 'a', 5, 'unknown stream, table or view "a.b"', expect.any(String)],
  ['SELECT summ(1)', 'summ', 7, 'unknown function "summ"', 'did you mean "sum"?'],
  [
    'SELECT lower(1, 2)',
    'lower',
    7,
    '"lower" does not take (INTEGER, INTEGER)',
    expect.stringMatching(/^it takes lower/),
  ],
  ['SELECT name + 1 FROM birds', '+', 12, '"+" does not take (VARCHAR, INTEGER)', expect.stringMatching(/^cast/)],
  ['SELECT 1 AS a, 2 a a FROM birds', 'a', 19, 'syntax error at or near "a"', expect.any(String)],
])('%s', async (sql, marked, at, message, hint) => {
  const database = await Database.open();
  const connection = await database.connect();
  onTestFinished(() => {
    connection.close();
    database.close();
  });
  await connection.run('CREATE TABLE birds (name VARCHAR)');
  const diagnostic = diagnosticFromDuckDB(await connection.describe(sql).catch((error) => error), spanOf(sql));
  expect([textOf(diagnostic.span), diagnostic.span.start - 5]).toEqual([marked, at]);
  expect([diagnostic.message, diagnostic.hint ?? '']).toEqual([message, hint]);
});

test('a position counts bytes', () => {
  const { span } = diagnosticFromDuckDB('syntax error', spanOf(`SELECT '🐦' x y`), Buffer.byteLength(`SELECT '🐦' x `));
  expect(textOf(span)).toBe('y');
});

test('a long line is cut around the caret', () => {
  const source = `${'a '.repeat(500)}here${' b'.repeat(500)}`;
  const span = { file: 'p.sql', source, start: 1000, end: 1004 };
  const [, place, line, carets] = renderDiagnostics([{ severity: 'error', message: 'm', span }]).split('\n');
  expect(place).toBe('  p.sql:1:1001');
  expect(line.length).toBeLessThan(160);
  expect(line.slice(carets.indexOf('^'), carets.length)).toBe('here');
});
