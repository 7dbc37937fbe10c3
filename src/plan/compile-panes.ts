// Aggregates over TUMBLE and HOP of a fixed size.
import { type CompileContext, type Flow, openScope, seal, unique, withoutWindow } from './flow.ts';
import { type Aggregate, fieldsIn, type Windowing } from './operators.ts';
import { type Call, groupBy, partials } from './partials.ts';
import { listOf, type Sql } from './stages.ts';
import { floorTo, timeOfType } from './windows.ts';

/** Whether this groups by fixed windows that it reads in no other way, so that a row needs only its pane. */
export function sharesPanes({ input, groups, aggregates }: Aggregate): boolean {
  if (input.kind !== 'window' || input.spec.kind !== 'fixed' || input.spec.slideMs > input.spec.sizeMs) return false;
  const bounds = [input.fields.start, input.fields.end];
  return (
    groups.some((field) => bounds.includes(field)) && !fieldsIn(aggregates).some((field) => bounds.includes(field))
  );
}

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/**
 * A pane is a slice of time that no window's edge cuts. A row is folded once, into the pane that ends at
 * `__t`; the windows that hold the pane end at `e`, where `__t <= e <= __t - pane + size`.
 */
export async function overPanes(
  upstream: Flow,
  { spec, time, fields }: Windowing,
  groups: string[],
  calls: Call[],
  mergeable: boolean,
  context: CompileContext,
): Promise<Flow> {
  const { slideMs, sizeMs } = spec as Extract<typeof spec, { kind: 'fixed' }>;
  const paneMs = gcd(slideMs, sizeMs);
  const keys = withoutWindow(upstream, groups);
  const read = unique([...keys, ...calls.flatMap(({ reads }) => reads)]);
  const input = seal(upstream, [...read, time], context);
  const [type] = await context.typesOf([time], [input]);
  const pane = `${floorTo(`epoch_us(${time})`, paneMs * 1000)} // 1000 + ${paneMs}`;
  const timed: Sql = (rows) => `FROM (${rows}) WHERE isfinite(${time})`;
  const merged = mergeable ? partials(keys, calls, pane) : undefined;
  const finals = merged?.finals ?? calls.map(({ sql, field }) => `${sql} AS ${field}`);
  const stateKey = input.appendOnly ? undefined : input.key;
  const rowFields = listOf(unique([...read, ...(stateKey ?? [])]));

  const lastEnd =
    paneMs === slideMs ? `__t + ${sizeMs - paneMs}` : `${floorTo(`(__t - ${paneMs})`, slideMs)} + ${sizeMs}`;
  const overlap = slideMs < sizeMs;
  const inWindows: Sql = (state) =>
    overlap
      ? `SELECT *, ${lastEnd} - __back * ${slideMs} AS ${fields.at} FROM (${state}), range(${Math.ceil(sizeMs / slideMs)}) AS __copies(__back)`
      : `SELECT *, __t AS ${fields.at} FROM (${state})`;
  const copied = (state: string, keep: Sql): string => `SELECT ${[...keys, fields.at, ...finals].join(', ')}
    FROM (${inWindows(state)})
    WHERE ${keep(fields.at)}${paneMs === slideMs ? '' : ` AND ${fields.at} >= __t`}${groupBy([...keys, fields.at])}`;

  // Each window is a column of its own, so a pane's key is looked up once, and not once for each of its windows.
  const merging = overlap && merged && calls.every(({ merge }) => merge);
  const abreast = (state: string, ends: number[]): string => {
    const filters = ends.map((end) => ` FILTER (__t BETWEEN ${end - sizeMs + paneMs} AND ${end})`);
    const values = calls.map(
      ({ merge, field }) => `unnest([${filters.map((filter) => merge?.final(`${field}_part`, filter))}]) AS ${field}`,
    );
    const first = `greatest((__t - (${ends[0]}) + ${slideMs - 1}) // ${slideMs}, 0)`;
    const last = `least((${lastEnd} - (${ends[0]})) // ${slideMs}, ${ends.length - 1})`;
    // One bit for each window in which the key has rows.
    const present = `bit_or((2::BIGINT << ${last}) - (1::BIGINT << ${first})) AS __present`;
    const list = [...keys, present, `unnest(range(${ends.length})) AS __window`, ...values];
    return `SELECT * EXCLUDE (__present, __window), (${ends[0]})::BIGINT + __window * ${slideMs} AS ${fields.at}
      FROM (SELECT ${list.join(', ')} FROM (${state})${groupBy(keys)}) WHERE (__present >> __window) & 1 = 1`;
  };
  const bound = (ms: string): string => timeOfType(`(${ms}) * 1000`, type as string);
  const bounds = [`${bound(`${fields.at} - ${sizeMs}`)} AS ${fields.start}`, `${bound(fields.at)} AS ${fields.end}`];
  return openScope(
    input,
    {
      fold: (rows) => merged?.fold(timed(rows)) ?? `SELECT ${rowFields}, ${pane} AS __t ${timed(rows)}`,
      compact: merged?.compact,
      stateKey,
      time: { kind: 'window', panes: { paneMs, slideMs, sizeMs } },
      body: (state, { keep, many, ends }) =>
        `SELECT *, ${bounds.join(', ')}, 1 AS _diff FROM (${many && ends && merging ? abreast(state, ends) : copied(state, keep)})`,
    },
    { hashed: keys, at: fields.at, keeps: merged ? (overlap ? 'partials per pane' : 'their partials') : 'their rows' },
    context,
  );
}
