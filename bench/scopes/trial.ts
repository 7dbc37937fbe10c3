import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Freshet, open } from '../../src/index.ts';
import { identifier, literal, unglobbed } from '../../src/sql/quote.ts';
import { assertSameRows } from '../compare.ts';
import { cachePath, parquetUnder, withDuckDB, writeProject } from '../harness.ts';
import { type Case, pipeline } from './cases.ts';
import { dataset, rowsPerTurn } from './data.ts';

/** One case at one size: an open project that holds the stored rows. */
export interface Trial {
  /** The milliseconds from pushing a turn's rows until a read shows them. */
  time(turn: number): Promise<number>;
  /** After the last turn, compares all that the pushed rows touched with plain DuckDB's answer. */
  check(): Promise<void>;
  close(): Promise<void>;
}

export async function startTrial(subject: Case, stored: number): Promise<Trial> {
  const data = await dataset(stored);
  const pushed = await asObjects(`FROM ${parquetUnder(join(data, 'pushed'))}`);
  const directory = await writeProject(cachePath('runs', `scopes-${stored}`), pipeline(subject));
  const freshet = await open(directory);
  if (subject.other) await load(freshet, subject.other, data);
  await load(freshet, 'events', data);
  await freshet.read('touched');
  await freshet.settle();

  return {
    async time(turn) {
      const rows = pushed.slice((turn - 1) * rowsPerTurn, turn * rowsPerTurn);
      const started = performance.now();
      await freshet.push('events', rows);
      const newest = await freshet.read('touched', { order: ['-turn'], limit: 1 });
      const milliseconds = performance.now() - started;
      if (newest.rows[0]?.turn !== turn) throw new Error(`Turn ${turn} does not show`);
      await freshet.settle();
      return milliseconds;
    },
    async check() {
      if (subject.events === 'unique stream') await assertRepeatsRefused(freshet, data);
      await assertAsOracle(freshet, subject, data, join(directory, 'touched.json'));
    },
    async close() {
      await freshet.close();
      await rm(directory, { recursive: true });
    },
  };
}

async function load(freshet: Freshet, name: string, data: string): Promise<void> {
  for (const file of (await readdir(join(data, name))).sort()) {
    const bytes = await readFile(join(data, name, file));
    const { errors } = await freshet.push(name, { bytes, format: 'parquet', origin: file });
    if (errors[0]) throw new Error(`Loading "${name}" failed: ${errors[0].reason}`);
  }
}

async function asObjects(select: string): Promise<object[]> {
  const { json } = await withDuckDB((duckdb) =>
    duckdb.row<{ json: string }>(`SELECT to_json(list(e ORDER BY ts)) AS json FROM (${select}) AS e`),
  );
  return JSON.parse(json);
}

async function assertRepeatsRefused(freshet: Freshet, data: string): Promise<void> {
  const repeats = await asObjects(`FROM ${parquetUnder(join(data, 'events'))} ORDER BY id LIMIT ${rowsPerTurn}`);
  const { accepted } = await freshet.push('events', repeats);
  if (accepted) throw new Error(`${accepted} repeated keys were accepted`);
}

async function assertAsOracle(freshet: Freshet, subject: Case, data: string, file: string): Promise<void> {
  let page = await freshet.read('touched');
  const { rows, columns } = page;
  while (page.next) {
    page = await freshet.read('touched', { after: page.next });
    rows.push(...page.rows);
  }
  await writeFile(file, JSON.stringify(rows));
  const typed = columns.map(({ name, type }) => `${identifier(name)}::${type}`).join(', ');
  const from = (name: string): string => `FROM ${parquetUnder(join(data, name))}`;
  await assertSameRows(
    subject.name,
    `SELECT ${typed} FROM read_json(${literal(unglobbed(file))}, sample_size = -1)`,
    `WITH events AS NOT MATERIALIZED (${from('events')} UNION ALL ${from('pushed')}),
      items AS (${from('items')}), quotes AS (${from('quotes')})
    SELECT ${typed} FROM (${subject.oracle ?? subject.select}) WHERE turn > 0`,
  );
}
