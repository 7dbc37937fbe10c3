import { expect, test } from 'vitest';
import { textOf } from '../../src/project/diagnostic.ts';
import { renderDiagnostics } from '../../src/project/render.ts';
import { read } from './folder.ts';

const stream = (body) => `CREATE STREAM s (${body})`;
const withOptions = (options) => `CREATE STREAM s (a INT) WITH (${options})`;
const view = (select) => `CREATE VIEW v AS SELECT ${select}`;
const sink = (options) => `CREATE SINK k FROM v WITH (${options})`;

// Each has one mistake, whose caret must span «this». The pattern is for the message and the hint.
test.each([
  ['CREATE «STEAM» s (a INT)', /did you mean "STREAM"/],
  ['«CRATE» STREAM s (a INT)', /expected CREATE or SET/],
  ['CREATE STREAM s (a INT«)»\nCREATE VIEW v AS FROM s', /expected ";"/],
  ['CREATE STREAM s «(»a INT', /never closed/],
  ['CREATE STREAM «s»', /expected "\("/],
  ['CREATE STREAM «s» ()', /no columns/],
  [`${view("«'»abc")};`, /string is never closed/],
  [`${view('1')}; «/»* x`, /comment is never closed/],
  ['CREATE VIEW v «SELECT» 1', /expected AS/],
  ['CREATE VIEW v«(»a) AS SELECT 1', /CREATE QUERY/],
  ['CREATE VIEW «freshet.x» AS SELECT 1', /reserved/],
  ['CREATE VIEW «"../x"» AS SELECT 1', /cannot be the name/],
  [`${stream('a INT')};\nCREATE VIEW «S» AS SELECT 1`, /defined twice.*pipeline.sql:1/],

  [stream(`"é🐦" INT, b «VARCHR»`), /unknown type "VARCHR".*varchar/i],
  [stream('a INT «b» INT'), /syntax error/],
  [stream("a TEXT CHECK (regexp_matches(concat(a, '('), «'(?=x)'»))"), /not a regular expression: invalid perl.*RE2/s],
  [view("regexp_matches('a', '(', 'l') AS plain, ('a').regexp_replace(«'('», '[') AS b"), /not a regular expression/],
  [stream('«a» INT, a TEXT'), /already exists/],
  [stream('a INT CHECK («b» > 0)'), /unknown column "b"/],
  [stream('a INT, b INT AS («nope»(a))'), /unknown function "nope"/],
  [stream(`a INT «DEFAULT» 'x'`), /does not fit/],
  [stream('«_ID» INT'), /reserved/],
  [stream('«__x» INT'), /reserved/],
  [stream('a INT «UNIQUE»'), /PRIMARY KEY/],
  [stream('a INT, FOREIGN KEY (a) «REFERENCES» t (a)'), /FOREIGN KEY is not supported/],
  [stream('a TEXT «COLLATE» NOCASE'), /not supported/],
  [stream('a INT, b AS (a + «random»())'), /generated column cannot use "random"/],
  [stream('a UUID DEFAULT «uuid»()'), /DEFAULT cannot use/],
  [stream('a DATE DEFAULT now() CHECK (a < «current_date»)'), /CHECK cannot use/],
  [`CREATE MACRO m() AS n(); CREATE MACRO n() AS now(); ${stream('a INT, b AS («m»())')}`, /cannot use "m"/],
  [stream('a INT, b INT AS (a + 1) «NOT» NULL'), /generated column/],
  [stream('a INT, b INT AS (a + 1), «CHECK» (b > 0)'), /generated column/],
  ['CREATE TABLE «t» (a INT)', /needs a PRIMARY KEY/],
  ['CREATE TABLE t (a INT, PRIMARY KEY («b»))', /^unknown column "b"/],
  ['CREATE TABLE t («a INT[] PRIMARY KEY»)', /^a PRIMARY KEY cannot be of type INTEGER\[\]/],
  [stream('ts TIMESTAMP, WATERMARK FOR «at» AS at'), /use one of: ts/],

  [stream('ts TIMESTAMP, WATERMARK FOR «tz» AS tz'), /did you mean "ts"/],
  [stream('ts BIGINT, WATERMARK FOR «ts» AS ts'), /needs a timestamp/],
  [stream('ts TIMESTAMP(3), WATERMARK FOR «ts» AS ts'), /no precision/],
  [stream('ts TIMESTAMP, b TIMESTAMP, WATERMARK FOR ts AS «b»'), /must follow "ts"/],
  [stream('ts TIMESTAMP, WATERMARK FOR ts AS ts «+» INTERVAL 1 SECOND'), /expected "-"/],
  [stream('ts TIMESTAMP, WATERMARK FOR ts AS ts «- 5»'), /constant interval/],
  [stream('ts TIMESTAMP, WATERMARK FOR ts AS ts, «WATERMARK FOR ts AS ts»'), /two watermarks/],

  [withOptions(`«fromat» = 'csv'`), /did you mean "format"/],
  [withOptions(`format = «'jsn'»`), /did you mean "json"/],
  [withOptions(`format = 'csv', «FORMAT» = 'csv'`), /twice/],
  [withOptions(`format = 'csv' «header» = true`), /expected ","/],
  [withOptions(`retention = «'7'»`), /such as '60s'/],
  [withOptions('retention = «INTERVAL» 1 DAY'), /single quotes/],
  [withOptions(`«path» = 'x'`), /connector = 'file'/],
  [withOptions(`connector = «'fiel'», path = 'x'`), /did you mean "file"/],
  [`CREATE STREAM «s» (a INT) WITH (connector = 'file')`, /needs the option "path"/],
  [withOptions(`connector = 'file', path = 'x', mirror = «true»`), /cannot mirror/],
  [withOptions(`connector = 'file', path = «'\${NOPE}'»`), /NOPE is not set/],
  [withOptions(`connector = 'file', path = «'\${a b}'»`), /starts no variable/],
  [withOptions(`records = «'\${AT:-/data}'»`), /cannot read the environment/],
  [withOptions(`expectations = «'nope.json'»`), /no such file/],
  [withOptions(`time_format = «'%Q'»`), /%Q/],
  [withOptions(`«__proto__» = 'x'`), /unknown option/],
  [`CREATE TABLE t (a INT PRIMARY KEY) WITH («retention» = '1d')`, /only streams and views/],
  [`CREATE VIEW v WITH («retension» = '1d') AS SELECT 1`, /did you mean "retention"/],
  [`CREATE SINK «k» FROM v WITH (emit = 'closed')`, /needs the option "connector"/],
  [sink(`connector = 'lake', path = 'x', emit = «'final'»`), /changes, closed/],
  ['CREATE SINK k «AS» SELECT 1', /expected FROM/],

  ['CREATE QUERY q(«a») AS SELECT 1', /expected a type/],
  ['CREATE QUERY q(«shop» TEXT, shops INT) AS FROM s WHERE shop = shop LIMIT $SHOPS', /never used; write \$shop in/],
  ['CREATE QUERY q(a «DUBLE») AS SELECT 1', /unknown type/],
  ['CREATE QUERY q(a INT, «A» INT) AS SELECT 1', /twice/],
  [`CREATE QUERY q(a INT DEFAULT «'x'») AS SELECT 1`, /could not convert/],
  [`CREATE MACRO m(x) AS x + «y»; CREATE MACRO n(x) AS m(x); ${stream('a INT, b AS (n(a))')}`, /unknown column "y"/],
  ['CREATE MACRO m(t) AS TABLE FROM «query_table»(t)', /cannot read a relation/],
  [`${stream('a INT')}; CREATE MACRO m() AS (SELECT a FROM «s»)`, /a macro is an expression over its parameters/],
  ['CREATE MACRO «lower»(x) AS x', /built-in/],
  ['CREATE MACRO «geohash»(x) AS x', /built-in/],
  ['CREATE MACRO «tumble»(x) AS x', /built-in/],
  [`SET TimeZone = «'Europe/Pariss'»`, /did you mean "Europe\/Paris"/],
  [`SET TimeZone = 'UTC'; «SET TIME ZONE 'UTC'»`, /twice/],
  ['SET «threads» = 1', /only TimeZone/],

  ['«CREATE MATERIALIZED» VIEW v AS SELECT 1', /CREATE VIEW/],
  ['CREATE TABLE t «AS» SELECT 1', /CREATE VIEW t AS/],
  [`CREATE STREAM t WITH (kafka_topic = 'x') «AS» SELECT 1`, /CREATE VIEW t AS/],
  ['«INSERT» INTO out SELECT 1', /CREATE SINK/],
  [stream('ts «TIMESTAMP_LTZ»(3)'), /TIMESTAMPTZ/],
  [stream('a INT, PRIMARY KEY (a) «NOT ENFORCED»'), /leave out/],
  [stream('a VARCHAR «KEY»'), /PRIMARY KEY/],
  [stream('a «MAP»<STRING, INT>'), /MAP\(VARCHAR/],
  [stream('a INT, t AS «PROCTIME»()'), /DEFAULT now\(\)/],
  [withOptions(`connector = «'filesystem'»`), /connector = 'file'/],
  [withOptions(`«'format'» = 'csv'`), /no quotes/],
  [withOptions(`«KAFKA_TOPIC» = 'x'`), /no Kafka connector/],
  [withOptions(`«value_format» = 'json'`), /format = 'json'/],
  [sink(`connector = «'filesystem'»`), /connector = 'lake'/],
  [view('* FROM s «EMIT CHANGES»'), /leave it out/],
  [view('count(*) FROM s «WINDOW TUMBLING» (SIZE 1 HOUR)'), /FROM TUMBLE/],
  [view(`* FROM «TABLE(TUMBLE»(TABLE s, DESCRIPTOR(ts), INTERVAL '1' HOUR))`), /FROM TUMBLE/],
  [view('* FROM s JOIN t «FOR SYSTEM_TIME» AS OF s.ts ON true'), /ASOF JOIN/],
])('%s', async (marked, pattern) => {
  const { diagnostics } = await read(marked.replace(/[«»]/g, ''));
  expect(diagnostics.map(({ message, hint }) => `${message}; ${hint}`)).toEqual([expect.stringMatching(pattern)]);
  const { span, hint } = diagnostics[0];
  expect(`${span.source.slice(0, span.start)}«${textOf(span)}»${span.source.slice(span.end)}`).toBe(marked);
  expect(hint).toBeTruthy();
});

test('reports all mistakes together, and keeps what it understood', async () => {
  const { project, diagnostics } = await read({
    'b.sql': `CREATE VIEW kept WITH (retention = 'x') AS FROM s;\nCREATE MATERIALIZED VIEW m AS FROM s;`,
    'a.sql': `CREATE STREAM s (\n\ta VARCHR,\n\tb DUBLE\n) WITH (fromat = 'csv');`,
  });
  expect(project.broken.sort()).toEqual(['m', 's']);
  expect(project.views.map(({ name }) => name)).toEqual(['kept']);
  const text = renderDiagnostics(diagnostics);
  expect(text.match(/\w\.sql:\d+:\d+/g)).toEqual(['a.sql:2:4', 'a.sql:3:4', 'a.sql:4:9', 'b.sql:1:36', 'b.sql:2:1']);
  expect(text).toContain(
    [
      'error: unknown option "fromat"',
      '  a.sql:4:9',
      "  4 | ) WITH (fromat = 'csv');",
      '    |         ^^^^^^',
      '  hint: did you mean "format"?',
    ].join('\n'),
  );
});

test('a project cut short anywhere gives mistakes, never a crash', async () => {
  const sql = `CREATE TABLE t (a INT PRIMARY KEY CHECK (a > 0), ts TIMESTAMP, WATERMARK FOR ts AS ts - INTERVAL 1 DAY)
    WITH (connector = 'poll', headers = {'a': 'b'}); CREATE QUERY q(a INT DEFAULT 1) AS FROM t;
    CREATE SINK k FROM q WITH (connector = 'lake'); SET TimeZone = 'UTC'; CREATE MACRO m(x) AS x`;
  const words = sql.match(/'[^']*'|\w+|\S/g);
  const files = words.flatMap((_, at) => [words.slice(0, at), words.toSpliced(at, 1)]);
  const numbered = (parts, at) => parts.map((word) => (/^[tqkm]$/.test(word) ? word + at : word)).join(' ');
  const { diagnostics } = await read(Object.fromEntries(files.map((parts, at) => [`${at}.sql`, numbered(parts, at)])));
  expect(diagnostics.length).toBeGreaterThan(files.length);
  expect(diagnostics.filter(({ span }) => !(span.start <= span.end && span.end <= span.source.length))).toEqual([]);
});
