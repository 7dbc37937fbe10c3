import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { optionTables, withOptionTables } from '../../scripts/option-tables.ts';
import { check } from '../../src/index.ts';
import { folder } from '../cli/folder.ts';
import { blocksOf, codeOf, isShell, pages, proseOf, root, textOf } from './pages.ts';
import { elsewhere, exempt, scenes } from './plan.ts';

/** As GitHub makes them. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every relative link and anchor resolves', () => {
  const broken = pages.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      const found = existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor));
      return found ? [] : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});

test('the README links to every page', () => {
  expect(pages.filter((page) => !textOf('README.md').includes(`](${page})`))).toEqual(['README.md']);
});

test('every npm script that is named exists', () => {
  const named = pages.flatMap((page) => textOf(page).match(/(?<=npm run )[\w:-]+/g) ?? []);
  expect(Object.keys(JSON.parse(textOf('package.json')).scripts)).toEqual(expect.arrayContaining(named));
});

test('each option table has a place, and is what `npm run schema` writes', () => {
  const places = pages.flatMap((page) => textOf(page).match(/(?<=<!-- generated: )\w+/g) ?? []);
  expect(places.sort()).toEqual(Object.keys(optionTables()).sort());
  for (const page of pages) expect(textOf(page), page).toBe(withOptionTables(textOf(page)));
});

test.each(pages)('plan.ts runs or exempts each block of shell or YAML in %s', (page) => {
  const { languages = [], test: other } = elsewhere[page] ?? {};
  if (other) expect(textOf(other)).toContain(page);
  const starts = [...(scenes[page]?.blocks ?? []), ...Object.keys(exempt[page] ?? {})];
  const blocks = blocksOf(page)
    .filter((block) => (isShell(block) || block.language === 'yaml') && !languages.includes(block.language))
    .map(({ code }) => code);

  expect(blocks.filter((code) => !starts.some((start) => code.startsWith(start)))).toEqual([]);
  expect(starts.filter((start) => !blocks.some((code) => code.startsWith(start)))).toEqual([]);
  for (const { language } of blocksOf(page))
    expect(language, 'a block names its language').toMatch(/^(sql|sh|console|yaml|json|js|ts|python|diff|text)$/);
  for (const code of codeOf(page, 'yaml')) parse(code);
});

// These two are run by tests of their own, and their blocks are not a whole project.
const runWhole = ['docs/tutorial.md', 'docs/sql.md'];

test.each(pages.filter((page) => codeOf(page, 'sql').length > 0 && !runWhole.includes(page)))(
  'the SQL of %s is a project without mistakes or warnings',
  async (page) => {
    const sql = codeOf(page, 'sql').join('\n');
    const env = Object.fromEntries((sql.match(/(?<=\$\{)\w+_URL/g) ?? []).map((name) => [name, 'off']));
    const project = folder({ 'pipeline.sql': sql, 'orders_suite.json': '{"expectations": []}' });
    expect((await check(project, { env })).diagnostics).toEqual([]);
  },
);
