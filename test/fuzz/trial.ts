// Plays a scenario on Freshet and on the oracle, and stops at the first difference.
import { cpSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Replica } from '../../bench/replica.ts';
import { check, type Freshet, open, type ViewWork } from '../../src/index.ts';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { declarations, inputs, loner, start } from './inputs.ts';
import { Oracle } from './oracle.ts';
import type { Scenario, Step } from './scenario.ts';
import { upstream, type View } from './views.ts';

export class Fault extends Error {
  readonly kind: 'rows' | 'error' | 'subscriber' | 'maintenance';
  readonly view: string | undefined;

  constructor(kind: Fault['kind'], view: string | undefined, message: string) {
    super(message);
    this.kind = kind;
    this.view = view;
  }
}

export const projectSql = (zone: string, views: View[]) =>
  [
    `SET TimeZone = '${zone}';`,
    ...declarations,
    ...views.map(({ name, sql }) => `CREATE VIEW ${name} AS ${sql};`),
  ].join('\n');

/** Rows of one list that the other lacks, each as often as it does. */
function difference(expected: string[], actual: string[]): string {
  const counts = new Map<string, number>();
  for (const row of expected) counts.set(row, (counts.get(row) ?? 0) - 1);
  for (const row of actual) counts.set(row, (counts.get(row) ?? 0) + 1);
  const lines = [...counts].flatMap(([row, count]) =>
    count === 0 ? [] : `${count < 0 ? 'missing' : 'extra'} ${Math.abs(count)} of ${row}`,
  );
  return lines.slice(0, 12).join('\n');
}

class Trial {
  readonly #folder = mkdtempSync(join(tmpdir(), 'freshet-fuzz-'));
  readonly #clock = new VirtualClock(start + 600_000);
  readonly #zone: string;
  readonly #oracle: Oracle;
  readonly #replicas = new Map<string, Replica>();
  #views: View[];
  #freshet!: Freshet;
  /** How often each view may have been filled from nothing since the project was opened. */
  #starts = new Map<string, number>();

  constructor({ zone, views }: Scenario, oracle: Oracle) {
    [this.#zone, this.#views, this.#oracle] = [zone, views, oracle];
  }

  async begin() {
    this.#write();
    this.#allowStart(this.#views);
    await this.#open();
  }

  async end() {
    await this.#freshet?.close();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  async play(step: Step) {
    switch (step.do) {
      case 'push':
        return Promise.all([this.#freshet.push(step.input, step.rows), this.#oracle.push(step.input, step.rows)]);
      case 'delete':
        this.#allowStart(this.#views);
        return Promise.all([this.#freshet.delete(step.input, step.where), this.#oracle.delete(step.input, step.where)]);
      case 'rebuild':
        this.#allowStart(this.#views);
        return this.#freshet.rebuild();
      case 'advance':
        this.#clock.advance(step.minutes * 60_000);
        return this.#freshet.settle();
      case 'restart':
      case 'crash':
        return this.#reopen(step.do === 'crash');
      case 'edit':
        return this.#edit(step.views);
      case 'explain':
        return this.#explain();
      case 'subscribe':
        for (const { name } of this.#named(step.names)) if (!this.#replicas.has(name)) await this.#subscribe(name);
        return;
      case 'compare':
        return this.#compare(this.#named(step.names));
      case 'probe':
        return this.#probe(this.#named(step.names));
    }
  }

  #named(names: string[]) {
    return this.#views.filter(({ name }) => names.includes(name));
  }

  #write() {
    writeFileSync(join(this.#folder, 'pipeline.sql'), projectSql(this.#zone, this.#views));
  }

  #allowStart(views: View[]) {
    for (const { name } of views) this.#starts.set(name, (this.#starts.get(name) ?? 0) + 1);
  }

  #work(): Map<string, ViewWork> {
    return new Map(this.#freshet.describe().relations.map(({ name, work }) => [name, work as ViewWork]));
  }

  async #open() {
    this.#freshet = await open(this.#folder, { clock: this.#clock, env: {} });
    for (const name of this.#replicas.keys()) await this.#subscribe(name);
  }

  async #reopen(crash: boolean) {
    const [data, copy] = [join(this.#folder, '.freshet'), join(this.#folder, 'copy')];
    if (crash) cpSync(data, copy, { recursive: true, filter: (path) => !/(scratch|\.sock)$/.test(path) });
    const work = this.#work();
    await this.#freshet.close();
    if (crash) {
      rmSync(data, { recursive: true });
      renameSync(copy, data);
    }
    const unfilled = this.#views.filter(({ name }) => crash || work.get(name)?.starts !== this.#starts.get(name));
    this.#starts = new Map();
    this.#allowStart(unfilled);
    await this.#open();
  }

  async #edit(changed: View[]) {
    this.#views = [...new Map([...this.#views, ...changed].map((view) => [view.name, view])).values()];
    const touched = ({ name }: View) => upstream(this.#views, [name]).some((view) => changed.includes(view));
    this.#allowStart(this.#views.filter(touched));
    this.#write();
    const mistake = (await this.#freshet.reload()).find(({ severity }) => severity === 'error');
    if (mistake) throw new Fault('error', undefined, mistake.message);
  }

  async #explain() {
    for (const { name, stages } of (await check(this.#folder, { env: {} })).views) {
      const [{ stage = /./, whole }] = this.#named([name]);
      const text = stages.join('\n');
      if (!stage.test(text) || text.includes('the whole view') !== whole)
        throw new Fault('maintenance', name, `expected ${stage}${whole ? '' : ' and scopes'}, but it\n${text}`);
    }
  }

  async #subscribe(name: string) {
    const replica = new Replica();
    this.#replicas.set(name, replica);
    await this.#freshet.subscribe(name, {}, ({ event, json }) => replica.apply(event, json));
  }

  /** One statement on each side sums up all the views. Rows are fetched only to show a difference. */
  async #compare(views: View[]) {
    if (views.length === 0) return;
    const names = views.map(({ name }) => name);
    const both = (sql: string) =>
      Promise.all([
        this.#oracle.query(sql, this.#views, names),
        this.#freshet.query(sql).then(({ rows }) => rows),
      ]).then((sides) => sides.map((rows) => rows.map(({ text }) => String(text))));
    const digests = names.map((name) => `SELECT concat('${name} ', sum(hash(${name}::VARCHAR))) AS text FROM ${name}`);
    const [expected, actual] = await both(digests.join(' UNION ALL '));
    const wrong = names.find((name) => expected.some((text) => text.startsWith(`${name} `) && !actual.includes(text)));
    if (wrong) {
      const [expectedRows, actualRows] = await both(`SELECT ${wrong}::VARCHAR AS text FROM ${wrong}`);
      throw new Fault('rows', wrong, difference(expectedRows, actualRows));
    }
    const work = this.#work();
    for (const { name, whole } of views) {
      const done = work.get(name) as ViewWork;
      if (done.starts > (this.#starts.get(name) ?? 0) || (done.whole > 0 && !whole))
        throw new Fault('maintenance', name, `it was recomputed whole: ${JSON.stringify(done)}`);
      if (this.#replicas.has(name)) await this.#compareReplica(name);
    }
  }

  /** A second subscriber's snapshot comes after all changes that were due to the first. */
  async #compareReplica(name: string) {
    const fresh = new Replica();
    let sent = 0;
    const end = await this.#freshet.subscribe(name, {}, ({ event, json }) => {
      fresh.apply(event, json);
      sent = JSON.parse(json).rows.length;
    });
    end();
    const [expected, actual] = [fresh, this.#replicas.get(name) as Replica].map(({ rows }) =>
      rows.map((row) => JSON.stringify(row)),
    );
    const message = sent > expected.length ? 'two of its rows have the same key' : difference(expected, actual);
    if (message) throw new Fault('subscriber', name, message);
  }

  async #probe(views: View[]) {
    await this.#compare(views);
    const before = this.#work();
    const read = inputs.filter(({ name }) => views.some(({ reads }) => reads.includes(name)));
    for (const { name } of read) await this.play({ do: 'push', input: name, rows: [loner] });
    await this.#compare(views);
    const after = this.#work();
    for (const { name, reach = Infinity } of views) {
      const written = (after.get(name) as ViewWork).recomputed - (before.get(name) as ViewWork).recomputed;
      if (written > reach) throw new Fault('maintenance', name, `one row made it write ${written}, not ${reach}`);
    }
  }
}

export async function play(scenario: Scenario): Promise<Fault | undefined> {
  const oracle = await Oracle.open(scenario.zone);
  const trial = new Trial(scenario, oracle);
  try {
    await trial.begin();
    for (const step of scenario.steps) await trial.play(step);
    return undefined;
  } catch (error) {
    if (error instanceof Fault) return error;
    const { message } = error as Error;
    return new Fault('error', /\bv\d+\b/.exec(message)?.[0], message);
  } finally {
    await trial.end();
    oracle.close();
  }
}
