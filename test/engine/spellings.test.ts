import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { plainDuckDB, project } from './project.ts';

const sections = readFileSync(new URL('spellings.sql', import.meta.url), 'utf8')
  .split(/^-- /m)
  .slice(1)
  .map((section) => section.trim().split('\n'))
  .map(([title, ...selects]) => [title, selects]);

const columns = 'k INTEGER, g VARCHAR, x INTEGER, ts TIMESTAMPTZ, tags INTEGER[]';
const kinds = { a: 'STREAM', b: 'STREAM', t: 'TABLE', u: 'TABLE' };
const ranked = 'CREATE VIEW ranked AS SELECT k FROM a GROUP BY k ORDER BY sum(x) DESC, k DESC;';

/** The nth row of a relation. Keys repeat, and only streams have NULL ones. */
function rowOf(name, n) {
  const i = n * 7 + name.charCodeAt(0);
  return {
    k: kinds[name] === 'STREAM' && i % 9 === 0 ? null : i % 5,
    g: ['ant', 'bee', 'cat', null][i % 4],
    x: i % 13 === 0 ? null : (i % 8) - 2,
    ts: new Date(((i * 37) % 301) * 1000).toISOString(),
    tags: [[1, 2], [], null, [3]][(i >> 1) % 4],
  };
}

test.each(sections)('views equal plain DuckDB: %s', { timeout: 120_000 }, async (_, selects) => {
  const views = [ranked, ...selects.map((select, index) => `CREATE VIEW v${index} AS ${select}`)].join('\n');
  const inputs = Object.entries(kinds).map(([name, kind]) => ({
    name,
    body: `${name} (${columns}${kind === 'TABLE' ? ', PRIMARY KEY (k)' : ''});`,
  }));
  const { freshet, query } = await project(
    inputs.map(({ name, body }) => `CREATE ${kinds[name]} ${body}`).join('\n') + views,
  );
  const duckdb = await plainDuckDB();
  await duckdb(`SET threads = 1; ${inputs.map(({ body }) => `CREATE TABLE ${body}`).join('')} ${views}`);
  const texts = (rows) => rows.map(({ text }) => text).sort();
  for (const round of [0, 1, 2]) {
    for (const { name } of inputs) {
      const rows = [0, 1, 2, 3].map((n) => rowOf(name, round * 4 + n));
      await freshet.push(name, rows);
      const typed = `'${JSON.stringify(rows)}'::JSON::STRUCT(${columns})[]`;
      await duckdb(
        `INSERT ${kinds[name] === 'TABLE' ? 'OR REPLACE' : ''} INTO ${name} SELECT unnest(${typed}, max_depth := 2)`,
      );
    }
    for (const [index, select] of selects.entries()) {
      const sql = `SELECT v${index}::VARCHAR AS text FROM v${index}`;
      const shown = await query(sql).then(texts, (error) => error.message);
      expect.soft(shown, select).toEqual(texts(await duckdb(sql)));
    }
  }
});
