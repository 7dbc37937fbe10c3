import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { readDashboards } from '../../src/dashboards/read.ts';
import { textOf } from '../../src/project/diagnostic.ts';
import { freshet } from '../cli/binary.ts';
import { folder } from '../project/folder.ts';
import { planned, readWith, shopSql, shopViews, square } from './shop.ts';

const relations = await planned(shopViews);
const panel = (text) => `panels:\n  - { ${text} }`;
const map = (text) => panel(`type: map, from: hits, ${text}`);
const control = (text, used = 'where: { page: $c }') =>
  `controls: { ${text} }\n${panel(`type: log, from: hits, ${used}`)}`;

// Each has one mistake, whose caret must span «this». The pattern is for the message and the hint.
test.each([
  [`«titel»: x\n${panel('type: log, from: hits')}`, /unknown key "titel".*did you mean "title"/],
  [`title: «[a]»\n${panel('type: log, from: hits')}`, /bad value for "title"/],
  [`«title»:\n${panel('type: log, from: hits')}`, /"title" has no value/],
  ['«title:\u00a0x\npanels»: []', /no-break spaces/],
  ['«```yaml\npanels»: []', /remove the lines of ```/],
  [panel('type: log, from: hits, width: «"6"»'), /without quotes/],
  ['«title: x»', /"panels" is missing/],
  ['panels: «[]»', /add a panel/],
  ['«- type: log»', /expected "panels:"/],
  ['«»', /expected "panels:"/],
  ['panels:\n  - «{ from: hits }»', /needs a "type".*number, line/],
  ['panels:\n  - «{ type: log }»', /"from" is missing/],
  [panel('type: log, from: hits, «f»rom: pages'), /unique/],
  [panel('type: «lines», from: hits'), /did you mean "line"/],
  [panel('type: log, from: «hit»'), /unknown stream, table, view or query "hit".*did you mean "hits"/],
  [panel('type: log, from: hits, «colums»: [page]'), /did you mean "columns"/],
  [panel('type: log, from: hits, «bins»: 3'), /unknown key "bins"/],
  [panel('type: log, from: hits, columns: [page, «stats»]'), /no column "stats".*did you mean "status"/],
  [panel('type: log, from: hits, columns: { column: page, «lable»: x }'), /did you mean "label"/],
  [panel('type: log, from: hits, width: «13»'), /from 1 to 12/],
  [panel('type: log, from: hits, order: [ts, «-pag»]'), /did you mean "page"/],
  [panel('type: log, from: hits, time: «page»'), /needs a time, but "page" is VARCHAR.*use one of: ts/],
  [panel('type: log, from: hits, where: { «pag»: x }'), /did you mean "page"/],
  [panel('type: log, from: hits, where: { «tags»: x }'), /needs a single value/],
  [panel('type: log, from: hits, where: { status: «">= 500"» }'), /is no number.*CREATE QUERY/],
  [panel('type: log, from: hits, where: { page: «$c» }'), /unknown control "c"/],
  [panel('type: log, from: hits, parameters: { «page»: x }'), /no parameter "page".*use "where"/],
  [panel('type: table, from: «slow»'), /nothing feeds the parameter "over"/],
  [panel('type: number, from: «recent»'), /add a time control/],
  [panel('type: table, from: slow, parameters: { over: «$c» }'), /takes fixed values/],
  [panel('type: line, from: by_page, y: «page»'), /needs a number.*use one of: hits/],
  [panel('type: line, from: per_minute, y: [hits, traffic], «by»: latency'), /goes with a single "y"/],
  [panel('type: histogram, from: hits, bins: «1»'), /from 2 to 500/],
  ['panels:\n  - «{ type: heatmap, from: pages }»', /no column of "pages" is an obvious "y"/],
  ['panels:\n  - «{ type: number, from: pages }»', /one for each "page".*"where"/],
  ['panels:\n  - «{ type: number, from: by_page, trend: window_start }»', /one for each "page"/],
  ['panels:\n  - «{ type: map, from: pages }»', /obvious places/],
  [map('lat: lat, «cell»: zip'), /does not go with "lat"/],
  ['panels:\n  - «{ type: map, from: hits, start: [lat, lon] }»', /"end" is missing/],
  [map('bounds: «[0, 50, 10, 40]»'), /hold no area/],
  [map('bounds: [0, «120», 10, 40]'), /west, south, east, north/],
  [map('pick: { lat: a, lon: «a» }'), /two controls/],
  [map('streets: «"http://127.0.0.1/{z}.png"»'), /needs \{z\}, \{x\} and \{y\}/],
  [map('streets: «"https://a;script-src/{z}/{x}/{y}"»'), /names one host/],
  [map('streets: { url: «"https://a.example/{z}/{x}/{y}?key=${KEY}"» }'), /sent to each browser/],
  [map('outlines: «missing.geojson»'), /does not exist/],
  [map('outlines: «dashboards/main.yaml»'), /is not JSON/],
  [control('c: «{ type: select }»'), /needs options/],
  [control('c: { type: select, options: [a, b], default: «z» }'), /none of the options/],
  [control('c: { type: select, from: pages, «options»: [a] }'), /does not go with "from"/],
  [control('c: { type: select, from: pages, column: «pag» }'), /did you mean "page"/],
  [control('c: { type: time, default: «15» }', 'limit: 1'), /expected a duration/],
  [control('c: { type: time }, «d»: { type: time }', 'limit: 1'), /the work of the control "c"/],
  [control('c: { type: time }', 'where: { ts: «$c» }'), /is a time control.*time: ts/],
  [control('c: { type: time }', 'click: { «c»: ts }'), /cannot set the time control/],
  [panel('type: log, from: hits, click: { «a&b»: page }'), /cannot be named/],
])('%s', async (marked, pattern) => {
  const { diagnostics } = await readWith(relations, marked.replace(/[«»]/g, ''));
  expect(diagnostics.map(({ message, hint }) => `${message} / ${hint}`)).toEqual([expect.stringMatching(pattern)]);
  const [{ severity, span, hint }] = diagnostics;
  expect([severity, span.file, span.start]).toEqual(['error', 'dashboards/main.yaml', marked.indexOf('«')]);
  expect(textOf(span)).toBe(/«(.*)»/s.exec(marked)[1]);
  expect(hint).toBeTruthy();
});

test('a control that changes nothing is a warning', async () => {
  const { diagnostics } = await readWith(relations, control('c: { type: search }', 'limit: 1'));
  expect(diagnostics).toMatchObject([{ severity: 'warning', message: 'the control "c" changes no panel' }]);
});

test('two tabs cannot have one name', async () => {
  const text = panel('type: log, from: hits');
  const files = { 'dashboards/sql.yaml': text, 'dashboards/a.yaml': text, 'dashboards/a.yml': text };
  expect((await readWith(relations, files)).diagnostics.map(({ message }) => message)).toEqual([
    '"a" is the name of dashboards/a.yaml',
    '"sql" is the name of a built-in page',
  ]);
});

test('check prints the mistakes of every file at once, and does not blame a panel for its broken view', async () => {
  const root = folder({
    'pipeline.sql': `CREATE VIEW broken AS SELECT nope FROM hits;\n${shopSql}`,
    'dashboards/a.yaml': 'panels:\n  - type: line\n    from: by_page\n    widht: 6\n    y: hit\n',
    'dashboards/b.yaml': 'panels:\r\n  - { type: table, from: broken }\r\n  - { type: tabel, from: pages }\r\n',
  });
  const { status, stderr } = await freshet(root, 'check');
  expect(status).toBe(1);
  expect(stderr).toContain(`error: unknown key "widht"
  dashboards/a.yaml:4:5
  4 |     widht: 6
    |     ^^^^^
  hint: did you mean "width"?

error: "by_page" has no column "hit"
  dashboards/a.yaml:5:8
  5 |     y: hit
    |        ^^^
  hint: did you mean "hits"?

error: unknown type of panel "tabel"
  dashboards/b.yaml:3:13
  3 |   - { type: tabel, from: pages }
    |             ^^^^^
  hint: did you mean "table"?
`);
  expect(stderr).toContain('pipeline.sql:1:');
  expect(stderr.match(/^error:/gm)).toHaveLength(4);
});

test("outlines cannot leave the project's folder, by a path or by a link", async () => {
  const elsewhere = folder({ 'private.geojson': square('private') });
  const secret = join(elsewhere, 'private.geojson');
  const ways = [secret, relative(folder({}), secret), 'link.geojson', 'linked/private.geojson', '../missing.geojson'];
  for (const way of ways) {
    const root = folder({ 'dashboards/main.yaml': map(`outlines: "${way}"`) });
    symlinkSync(secret, join(root, 'link.geojson'));
    symlinkSync(elsewhere, join(root, 'linked'));
    const { diagnostics, outlines } = await readDashboards(root, relations, []);
    expect(diagnostics.map(({ message }) => message)).toEqual([`"${way}" is outside the project's folder`]);
    expect(outlines.texts.size).toBe(0);
  }
});

test('links inside the folder work, as a mounted volume has them, and so does a folder that is a link', async () => {
  const root = folder({ 'dashboards/main.yaml': map('outlines: a.geojson'), '..data/a.geojson': square() });
  symlinkSync('..data/a.geojson', join(root, 'a.geojson'));
  const link = join(folder({}), 'current');
  symlinkSync(root, link);
  const { diagnostics, outlines } = await readDashboards(link, relations, []);
  expect([diagnostics, [...outlines.texts.values()]]).toEqual([[], [square()]]);
});

test.each([
  ['{"type": "Topology"}', 'is not a FeatureCollection'],
  ['null', 'is not a FeatureCollection'],
  [square().replace('2.35,48.85', '652000,6862000'), 'has coordinates that are not degrees'],
])('outlines of %s are refused', async (text, fault) => {
  const { diagnostics } = await readWith(relations, { 'dashboards/a.yaml': map('outlines: a.json'), 'a.json': text });
  expect(diagnostics.map(({ message }) => message)).toEqual([`"a.json" ${fault}`]);
});
