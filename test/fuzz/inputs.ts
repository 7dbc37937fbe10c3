// The streams and tables of every generated project, and their rows.
import type { Random } from './random.ts';

export interface Input {
  name: string;
  kind: 'STREAM' | 'TABLE';
  columns: string;
  /** The rest of its declaration. */
  rules: string;
  /** With a primary key: the order in which the first row of a key is the one that counts. */
  winner?: string;
}

const columns = (key: string, time = 'TIMESTAMPTZ') => `k ${key}, g VARCHAR, x INTEGER, ts ${time}, tags INTEGER[]`;
const watermark = 'WATERMARK FOR ts AS ts - INTERVAL 1 MINUTE';
const key = 'PRIMARY KEY (k)';

export const inputs: Input[] = [
  { name: 'a', kind: 'STREAM', columns: columns('INTEGER'), rules: watermark },
  { name: 'b', kind: 'STREAM', columns: columns('BIGINT'), rules: watermark },
  { name: 'p', kind: 'STREAM', columns: columns('INTEGER'), rules: key, winner: 'seq' },
  { name: 't', kind: 'TABLE', columns: columns('INTEGER'), rules: key, winner: 'seq DESC' },
  { name: 'u', kind: 'TABLE', columns: columns('BIGINT'), rules: `${key}, ${watermark}`, winner: 'ts DESC, seq DESC' },
];

export const declarations = inputs.map((i) => `CREATE ${i.kind} ${i.name} (${i.columns}, ${i.rules});`);

export type Row = { k: number | null; g: string | null; x: number | null; ts: string | null; tags: unknown };

/** Just before midnight in Paris, on the day that its clocks go forward. */
export const start = Date.parse('2026-03-28T22:57:00Z');

const [tickMs, dayMs] = [30_000, 86_400_000];

/** Most times lie on a grid, so that they tie, and fall on the edges of windows and exactly a gap apart. */
function time(random: Random, ticks: number): string {
  let ms = start + random.below(ticks) * tickMs;
  if (random.chance(0.15)) ms += random.pick([-1, 1, 1, 2, 3, 9, 210]) * dayMs - random.below(2) * 3_600_000;
  if (random.chance(0.03)) ms = random.pick([-tickMs, 0, Date.parse('2099-01-01T00:00:00Z')]);
  if (!random.chance(0.15)) return new Date(ms).toISOString();
  const early = random.chance(0.5);
  return new Date(ms - Number(early)).toISOString().replace('Z', early ? '999Z' : '001Z');
}

/** `spread` is the number of keys. NULL and one hot key take a fixed number of shares, so that joins stay small. */
export function rowsFor(random: Random, input: Input, count: number, spread: number): Row[] {
  const orNull = <T>(value: T, share = 0.1) => (random.chance(share) ? null : value);
  const rows: Row[] = [];
  while (rows.length < count) {
    const k = random.chance(Math.min(0.3, 10 / spread)) ? 0 : random.below(spread);
    const row = {
      k: input.winner ? k : orNull(k, Math.min(0.1, 10 / spread)),
      g: orNull(random.pick(['ant', 'ant', 'bee', '', "o'x"])),
      x: orNull(random.below(9) - 2),
      ts: orNull(time(random, 3 * spread), input.kind === 'TABLE' && input.rules.includes(watermark) ? 0 : 0.06),
      tags: orNull(Array.from({ length: random.below(3) }, () => orNull(random.below(3)))),
    };
    rows.push(rows.length > 0 && random.chance(0.1) ? random.pick(rows) : row);
  }
  return rows;
}

/** A row that shares no key and no window with any other. */
export const loner: Row = { k: 1_000_000, g: 'ant', x: 1, ts: '2131-05-14T12:00:00.000Z', tags: [1] };
