import { type Comparator, type Expression, readings } from '../sql/ast.ts';
import { settledAggregates } from './aggregates.ts';
import { tieBreak } from './compile-scope.ts';
import { type CompileContext, extend, type Flow, seal, sourceBranch, stageId, storedFields, unique } from './flow.ts';
import { unsupported } from './names.ts';
import { fieldOf, fieldsIn, type Join, readsOnly } from './operators.ts';
import { orderSql } from './shortlist.ts';
import { type JoinSide, type JoinStage, listOf } from './stages.ts';

/** `left comparator right`, over one field of each side. */
interface Match {
  left: string;
  comparator: Comparator;
  right: string;
}

type Pair<T> = [T, T];
type Joiner = (left: string, right: string) => string;

const mirrored: Partial<Record<Comparator, Comparator>> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };

export async function compileJoin(join: Join, later: string[], context: CompileContext): Promise<Flow> {
  const { type, asof, value } = join;
  const needed = [...later, ...fieldsIn([join.conditions, value])];
  const flows: Pair<Flow> = [
    seal(await context.compile(join.left, needed), needed, context),
    seal(await context.compile(join.right, needed), needed, context),
  ];
  const matches = await findMatches(join, flows, context);
  const equalities = matches.filter(({ comparator }) => !mirrored[comparator]);
  const bounds = matches.filter(({ comparator }) => mirrored[comparator]);
  if (asof && (bounds.length !== 1 || matches.length !== join.conditions.length)) throw unsupported('this ASOF join');

  // A side that can be missing gets a mark, since its key may be NULL or empty.
  const padded = [type === 'right' || type === 'full', type === 'left' || type === 'full'];
  const marks = flows.map((flow, side) => {
    if (!padded[side]) return [];
    const mark = context.newField();
    flows[side] = extend(flow, (rows) => `SELECT *, true AS ${mark} FROM (${rows})`, [mark]);
    return [mark];
  }) as Pair<string[]>;
  const [left, right] = flows;
  const [leftFields, rightFields] = flows.map((flow, side) =>
    storedFields(flow, [...needed, ...matches.flatMap((m) => [m.left, m.right]), ...(marks[side] ?? [])], context),
  ) as Pair<string[]>;

  const terms: string[] = [];
  for (const term of join.conditions) terms.push(await context.syntax.printExpression(term));
  const condition = terms.join(' AND ') || 'true';
  const on =
    (how: string): Joiner =>
    (a, b) =>
      `SELECT * FROM (${a}) AS __a ${how} JOIN (${b}) AS __b ON ${condition}`;
  const latestFirst = await orderSql(tieBreak(right, true), context.syntax);
  const oneMatch = value
    ? await applier(value, condition, right, context)
    : asof && asofJoiner(on(type === 'left' ? 'ASOF LEFT' : 'ASOF'), matches, latestFirst);
  const sideOf = (side: 0 | 1): JoinSide => {
    const [own, other] = side === 0 ? (['left', 'right'] as const) : (['right', 'left'] as const);
    const { branches: input, key, appendOnly } = flows[side];
    const work: Pick<JoinSide, 'direct' | 'indirect'> = oneMatch
      ? side === 0
        ? { direct: oneMatch }
        : { indirect: (rows, others) => oneMatch(others, rows) }
      : {
          direct: on(padded[1 - side] ? 'LEFT' : 'INNER'),
          indirect: padded[side] ? (rows, others) => on('ANTI')(others, rows) : undefined,
        };
    return {
      ...work,
      input,
      key,
      fields: side === 0 ? leftFields : rightFields,
      retracts: !appendOnly,
      hashed: equalities.map((match) => match[own]),
      bounds: bounds.map((match) => ({
        own: match[own],
        comparator: side === 0 ? match.comparator : (mirrored[match.comparator] as Comparator),
        other: match[other],
      })),
    };
  };

  const fields = [...leftFields, ...(value ? [value.field] : rightFields)];
  const whole = oneMatch || on(type.toUpperCase());
  const stage: JoinStage = {
    kind: 'join',
    id: stageId(context),
    sides: [sideOf(0), sideOf(1)],
    condition,
    asofKeys: asof ? equalities.map((match) => match.right) : undefined,
    fields,
    body: (a, b) => `SELECT ${listOf(fields)} FROM (${whole(a, b)})`,
  };
  context.stages.push(stage);
  context.notes.set(stage.id, () => {
    const names = equalities.map((match) => context.nameOf(match.left) ?? 'an expression');
    const found = names.length > 0 ? `by (${names.join(', ')})` : 'without a key';
    return `joins each change to the other side's rows, found ${found}${bounds.length > 0 ? ' and narrowed in time' : ''}`;
  });

  const atMostOneOf = (side: 0 | 1): boolean =>
    !padded[1 - side] && flows[side].key.every((field) => equalities.some((m) => (side ? m.right : m.left) === field));
  const keyed = oneMatch || atMostOneOf(1) ? left : atMostOneOf(0) ? right : undefined;
  const lead = padded[0] || (type === 'inner' && !oneMatch && !left.time && !left.window) ? right : left;
  const arrival = keyed?.arrival ?? [...left.arrival, ...right.arrival];
  const other = { ...(lead === left ? right : left) };
  if (value?.aggregated) other.expiry &&= { ...other.expiry, effect: 'totals' };
  const { expiry, ...times } = inherited(type === 'full' ? undefined : lead, other, value ? [left, other] : flows);
  const placing = flows.findIndex((flow) => flow.arrival[0] === arrival[0]);
  const own = flows[placing]?.expiry;
  return {
    branches: sourceBranch(stage.id),
    fields,
    key: keyed?.key ?? unique([...left.key, ...right.key, ...marks.flat()]),
    naturalKey: keyed?.naturalKey ?? false,
    arrival,
    appendOnly: type === 'inner' && !asof && left.appendOnly && right.appendOnly,
    ...times,
    expiry: expiry && { ...expiry, scattered: padded[placing] || own?.scattered || own?.stream !== expiry.stream },
  };
}

/** Times and windows come from the side that each result row has. Freezing needs the other side to stay whole. */
function inherited(lead: Flow | undefined, other: Flow, flows: Flow[]): Pick<Flow, 'time' | 'window' | 'expiry'> {
  if (lead && !other.expiry) return { time: lead.time, window: lead.window, expiry: lead.expiry };
  const expiries = flows.flatMap(({ expiry }) => expiry ?? []);
  const effect = expiries.every((expiry) => expiry.effect === 'rows') ? 'rows' : 'totals';
  return {
    time: lead?.time && { field: lead.time.field },
    window: lead?.window && { ...lead.window, origin: undefined },
    expiry: expiries[0] && { stream: expiries[0].stream, effect },
  };
}

/** Finds the comparisons between the two sides, and gives both values of each a field of the same type. */
async function findMatches(join: Join, flows: Pair<Flow>, context: CompileContext): Promise<Match[]> {
  const matches: Match[] = [];
  const reads = (tree: Expression, side: Join['left']): boolean => fieldsIn(tree).length > 0 && readsOnly(tree, side);
  for (const [a, comparator, b] of join.conditions.flatMap(readings)) {
    if (!reads(a, join.left) || !reads(b, join.right)) continue;
    const values = [await context.syntax.printExpression(a), await context.syntax.printExpression(b)];
    // Without a common type, equal values may not hash alike; the join's condition still holds them to it.
    const types = await context.typesOf([...values, `coalesce(${values.join(', ')})`], flows).catch(() => undefined);
    if (!types) continue;
    const [left, right] = [a, b].map((expression, side) => {
      const plain = types[side] === types[2] && fieldOf(expression);
      if (plain) return plain;
      const field = context.newField();
      const value = `TRY_CAST(${values[side]} AS ${types[2]}) AS ${field}`;
      flows[side] = extend(flows[side] as Flow, (rows) => `SELECT *, ${value} FROM (${rows})`, [field]);
      return field;
    }) as Pair<string>;
    matches.push({ left, comparator, right });
  }
  return matches;
}

/** Of right rows with the same key and time, the last to arrive is the match. */
function asofJoiner(joiner: Joiner, matches: Match[], latestFirst: string): Joiner {
  const same = matches.map(({ right }) => right).join(', ');
  const winner = `row_number() OVER (PARTITION BY ${same}${latestFirst ? ` ORDER BY ${latestFirst}` : ''}) = 1`;
  return (left, right) => joiner(left, `SELECT * FROM (${right}) QUALIFY ${winner}`);
}

async function applier(
  { field, select, order, first }: NonNullable<Join['value']>,
  condition: string,
  right: Flow,
  context: CompileContext,
): Promise<Joiner> {
  const ties = tieBreak(right, order[0]?.type === 'DESCENDING');
  const sorted = await orderSql([...order, ...ties], context.syntax);
  const ending = first ? `${sorted && ` ORDER BY ${sorted}`} LIMIT 1` : '';
  const item =
    select === 'exists'
      ? '1'
      : await context.syntax.printExpression(await settledAggregates(select, tieBreak(right, false), context.syntax));
  return (left, rows) =>
    `SELECT *, ${select === 'exists' ? 'EXISTS ' : ''}(SELECT ${item} FROM (${rows}) AS __b WHERE ${condition}${ending}) AS ${field} FROM (${left}) AS __a`;
}
