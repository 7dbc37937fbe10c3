import { type CompileContext, extend, type Flow, seal, unique } from './flow.ts';
import type { Union } from './operators.ts';

/** A row's key is its input's number and that input's key; the other inputs' keys are NULL. */
export async function compileUnion({ inputs, fields }: Union, context: CompileContext): Promise<Flow> {
  const flows: Flow[] = [];
  const selects: string[] = [];
  const hiddenTypes = new Map<string, string>();
  for (const { operator, fields: own } of inputs) {
    const needed = own.filter((field) => field !== undefined);
    const flow = seal(await context.compile(operator, needed), needed, context);
    flows.push(flow);
    const types = await context.typesOf([...own.map((field) => field ?? 'NULL'), ...flow.key], [flow]);
    selects.push(`SELECT ${own.map((field, column) => (field ? `NULL::${types[column]}` : 'NULL')).join(', ')}`);
    for (const [place, field] of flow.key.entries()) hiddenTypes.set(field, types[own.length + place] as string);
  }
  const types = (await context.syntax.describe(selects.join(' UNION ALL '))).map(({ type }) => type);
  const number = context.newField();
  const key = [number, ...hiddenTypes.keys()];
  // Grouping sets keep their fields' names, and their windows too if each set has them.
  for (const field of fields) hiddenTypes.delete(field);
  const agree = (bound: 'start' | 'end'): boolean =>
    unique(flows.map(({ window }) => window?.fields[bound])).length === 1;
  const shared = agree('start') || agree('end') ? flows[0]?.window : undefined;
  const whole = (field: string): boolean =>
    inputs.every((input) => input.fields.includes(field)) || !fields.includes(field);
  const window = shared && [shared.fields.start, shared.fields.end, ...shared.keys].every(whole) ? shared : undefined;
  const branches = flows.flatMap((flow, index) => {
    const list = [
      ...fields.map((field, column) => `${inputs[index]?.fields[column] ?? 'NULL'}::${types[column]} AS ${field}`),
      `${index} AS ${number}`,
      ...[...hiddenTypes].map(([field, type]) => (flow.key.includes(field) ? field : `NULL::${type} AS ${field}`)),
      ...(window ? [`${flow.window?.fields.at} AS ${window.fields.at}`] : []),
    ];
    return extend(flow, (rows) => `SELECT ${list.join(', ')}, _diff FROM (${rows})`).branches;
  });
  const timeColumns = flows.map((flow, index) => inputs[index]?.fields.indexOf(flow.time?.field ?? '') ?? -1);
  const time = unique(timeColumns).length === 1 ? fields[timeColumns[0] as number] : undefined;
  const expiries = flows.flatMap(({ expiry }) => expiry ?? []);
  const effect = expiries.every((expiry) => expiry.effect === 'rows') ? 'rows' : 'totals';
  return {
    branches,
    fields: [...fields, number, ...hiddenTypes.keys(), ...(window ? [window.fields.at] : [])],
    key,
    naturalKey: false,
    arrival: flows.flatMap(({ arrival }) => arrival),
    appendOnly: flows.every(({ appendOnly }) => appendOnly),
    time: time === undefined ? undefined : { field: time },
    window,
    expiry: expiries[0] && { stream: expiries[0].stream, effect, scattered: true },
  };
}
