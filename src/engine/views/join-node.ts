// A change d to one side X, with the other side O, changes a join by
//
//   direct(d, O)  +  indirect(X + d, A) - indirect(X, A)
//
// where A is the rows of O that match d. `direct` is what each row of X gives by itself; `indirect` is what a row
// of O gets from all of X together, such as its NULL padding. Sides change one at a time, so self-joins hold too.
import { added, type JoinSide, type JoinStage, listOf, unionOf } from '../../plan/stages.ts';
import { type Change, type Node, type NodeHost, through, withDiff } from './node.ts';
import { fewKeys, netChange, sameKey, type Table } from './table.ts';

interface Side extends JoinSide {
  table: Table;
}

export class JoinNode implements Node {
  readonly #stage: JoinStage;
  readonly #host: NodeHost;
  readonly #sides: [Side, Side];

  constructor(stage: JoinStage, host: NodeHost) {
    this.#stage = stage;
    this.#host = host;
    this.#sides = stage.sides.map((side, index) => ({
      ...side,
      table: host.table(`side${index}`, side.hashed, { after: side.bounds[0]?.own }),
    })) as [Side, Side];
  }

  async create(empty: (source: string) => string): Promise<void> {
    for (const { table, fields, input } of this.#sides) {
      await table.create(`SELECT ${listOf(fields)} FROM (${unionOf(input, (source) => added(empty(source)))})`);
    }
  }

  async absorb(source: string, change: Change): Promise<void> {
    const [left, right] = this.#sides;
    await this.#absorb(right, left, source, change);
    await this.#absorb(left, right, source, change);
  }

  async refresh(): Promise<void> {}

  async #absorb(own: Side, other: Side, source: string, change: Change): Promise<void> {
    const arriving = through(own.input, source, change.rows);
    if (!arriving) return;
    const { connection } = this.#host;
    const [delta, joined] = [this.#host.temporary('delta'), this.#host.temporary('joined')];
    const columns = listOf(own.fields);
    const count = await connection.fill(
      delta,
      change.onlyAdds ? `SELECT ${columns}, _diff FROM (${arriving})` : netChange(own.fields, arriving),
    );
    if (count === 0) return;
    const changed = `FROM ${delta}`;
    const [adding, removing] = [`SELECT ${columns} ${changed} WHERE _diff > 0`, `${changed} WHERE _diff < 0`];
    const others = await this.#matchable(other, own, changed);
    const parts = own.direct ? [own.direct(changed, others)] : [];

    const affected = this.#host.temporary('affected');
    const matching = `SELECT * FROM (${others}) AS __a SEMI JOIN ${delta} AS __b ON ${this.#stage.condition}`;
    const indirect = own.indirect && other.table.facts.rows > 0 ? await connection.fill(affected, matching) : 0;
    if (own.indirect && indirect > 0) {
      const before = await this.#matchable(own, other, `FROM ${affected}`, change.onlyAdds);
      const staying = `SELECT * FROM (${before}) AS __x ANTI JOIN (${removing}) AS __y ON ${sameKey(own.key, '__x', '__y')}`;
      const after = `${change.onlyAdds ? before : staying} UNION ALL ${adding}`;
      parts.push(
        withDiff(own.indirect(after, `FROM ${affected}`), 1),
        withDiff(own.indirect(before, `FROM ${affected}`), -1),
      );
    }

    const onlyAdds = change.onlyAdds && indirect === 0;
    // By name, since padded rows lack this side's columns.
    const all = parts.map((part) => `(${part})`).join(' UNION ALL BY NAME ');
    const results =
      parts.length > 0 ? await connection.fill(joined, onlyAdds ? all : netChange(this.#stage.fields, all)) : 0;

    if (!change.onlyAdds) await own.table.deleteKeys(own.key, removing);
    await own.table.insert(adding);
    if (results > 0) await this.#host.emit({ rows: `FROM ${joined}`, onlyAdds, expiry: change.expiry, size: results });
    for (const [name, rows] of [
      [delta, count],
      [affected, indirect],
      [joined, results],
    ] as const)
      await connection.release(name, rows);
    for (const { table } of this.#sides) await table.tidy(count < fewKeys);
  }

  /** The stored rows of a side that could match one of `rows`, which are the other side's. */
  async #matchable(side: Side, other: Side, rows: string, narrowAsof = true): Promise<string> {
    const { asofKeys } = this.#stage;
    const conditions = [side.table.near(rows, other.hashed)];
    if (side.table.facts.rows < fewKeys) return side.table.rows(conditions[0]);
    for (const [index, { own, comparator, other: bound }] of side.bounds.entries()) {
      const [outer, inner] = comparator.startsWith('<') ? ['max', 'min'] : ['min', 'max'];
      const variable = async (role: string, select: string): Promise<string> => {
        const name = this.#host.temporary(`${role}${this.#sides.indexOf(side)}_${index}`);
        await this.#host.connection.run(`SET VARIABLE ${name} = (${select})`);
        return `getvariable('${name}')`;
      };
      conditions.push(`${own} ${comparator} ${await variable('bound', `SELECT ${outer}(${bound}) FROM (${rows})`)}`);
      if (!asofKeys || side !== this.#sides[1] || !narrowAsof) continue;
      // No row matches anything further back than the match that the earliest of them would have in its key.
      const nearest = `(SELECT ${inner}(${bound}) FROM (${rows}))`;
      const matches = `SELECT ${outer}(${own}) AS __match FROM ${side.table.name}
        WHERE ${conditions[0]} AND ${own} ${comparator} ${nearest} ${asofKeys.length > 0 ? `GROUP BY ${asofKeys}` : ''}`;
      const furthest = await variable('reach', `SELECT coalesce(${inner}(__match), ${nearest}) FROM (${matches})`);
      conditions.push(`${own} ${outer === 'max' ? '>=' : '<='} ${furthest}`);
    }
    return side.table.rows(conditions.join(' AND '));
  }
}
