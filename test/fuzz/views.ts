// Generates a project's views. Each ends a pipeline: the chain from the inputs through the views that it reads.
import { type Dialect, freshet, plain } from './dialects.ts';
import { condition } from './forms/expressions.ts';
import { type Form, type Select, type Source, Unfit, type Value } from './forms/form.ts';
import { distinct, groupBy, windowGroups, windowRows } from './forms/groups.ts';
import { asof, join, subquery } from './forms/joins.ts';
import { latest, limit, over, top } from './forms/ranks.ts';
import { project, rare, union, unionAll, unnest, wholeStage } from './forms/rows.ts';
import { inputs } from './inputs.ts';
import { Random } from './random.ts';

export interface View {
  name: string;
  sql: string;
  /** The same SELECT in plain DuckDB. */
  oracle: string;
  columns: Value[];
  /** The inputs and views that it names. */
  reads: string[];
  /** A line that `explain` must have. */
  stage?: RegExp;
  /** It has no scope, and is the only kind that may be recomputed whole. */
  whole: boolean;
  /** The most rows that it may write for a row that has its key and windows to itself. */
  reach?: number;
  growth: number;
}

const forms: Form[] = [
  ...[project, project, unnest, unionAll, union, groupBy, groupBy, groupBy, distinct],
  ...[windowGroups, windowGroups, windowGroups, windowGroups, windowRows, top, top, limit, latest, latest, over, over],
  ...[join, join, join, join, asof, asof, subquery, subquery],
];

const inputColumns: Value[] = [
  { sql: 'k', type: 'key' },
  { sql: 'g', type: 'text' },
  { sql: 'x', type: 'int' },
  { sql: 'ts', type: 'time' },
  { sql: 'tags', type: 'list' },
];

function write(random: Random, dialect: Dialect, earlier: View[], tiny: boolean): Omit<View, 'name' | 'oracle'> {
  const reads = new Set<string>();
  const ctes: [sql: string, source: Source][] = [];
  let [nested, growth] = [false, 0];

  function select(form: Form, depth: number): Select {
    const result = form({ random, dialect, tiny, source: () => source(depth) });
    growth += result.growth ?? 0;
    return result;
  }

  function source(depth: number): Source {
    if (ctes.length > 0 && random.chance(0.3)) return random.pick(ctes)[1];
    if (depth < 2 && random.chance(0.17)) {
      nested = true;
      const { sql, columns } = select(random.pick(forms), depth + 1);
      if (random.chance(0.6)) return { from: `(${sql})`, columns, stream: false };
      ctes.push([sql, { from: `q${ctes.length}`, columns, stream: false }]);
      return ctes[ctes.length - 1][1];
    }
    const view = random.chance(0.4) ? random.pick(earlier) : undefined;
    const input = random.pick([...inputs, ...inputs.slice(0, 2)]);
    growth += view?.growth ?? 0;
    reads.add(view?.name ?? input.name);
    if (view) return { from: view.name, columns: view.columns, stream: false };
    return { from: input.name, columns: inputColumns, stream: input.kind === 'STREAM' };
  }

  const { sql, columns, stage, reach } = select(random.chance(0.02) ? rare : random.pick(forms), 0);
  const whole = stage === wholeStage;
  if (growth > (tiny ? 4 : 3)) throw new Unfit();
  const declared = ctes.map(([body, { from }]) => `${from} AS (${body})`).join(', ');
  const direct = !nested && !earlier.some(({ name }) => reads.has(name));
  return {
    ...{ sql: declared ? `WITH ${declared} ${sql}` : sql, columns, reads: [...reads], whole, growth },
    stage: direct ? stage : undefined,
    reach: direct ? reach : undefined,
  };
}

export function generateViews(seed: number, count: number, tiny: boolean): View[] {
  const views: View[] = [];
  for (let attempt = 0; views.length < count; attempt++) {
    try {
      const [view, { sql: oracle }] = [freshet, plain].map((dialect) =>
        write(new Random(`view ${seed} ${attempt}`), dialect, views, tiny),
      );
      views.push({ ...view, name: `v${views.length}`, oracle });
    } catch (error) {
      if (!(error instanceof Unfit)) throw error;
    }
  }
  return views;
}

/** The view with fewer rows and the same columns, so that those which read it stay valid. */
export function edited(random: Random, view: View): View {
  const filter = condition(random, view.columns);
  const [sql, oracle] = [view.sql, view.oracle].map((select) => `SELECT * FROM (${select}) WHERE ${filter}`);
  return { ...view, sql, oracle, stage: undefined };
}

/** Those of `views` that have one of the names or that such a view reads, in order. */
export function upstream(views: View[], names: string[]): View[] {
  const needed = new Set(names);
  for (const { name, reads } of views.toReversed()) if (needed.has(name)) for (const read of reads) needed.add(read);
  return views.filter(({ name }) => needed.has(name));
}
