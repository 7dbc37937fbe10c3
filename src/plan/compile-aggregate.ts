import { argumentsOf } from '../sql/ast.ts';
import { mergeOf, settledAggregate } from './aggregates.ts';
import { overPanes, sharesPanes } from './compile-panes.ts';
import { fits, keepRows, tieBreak, windowOver } from './compile-scope.ts';
import {
  type CompileContext,
  combinedExpiry,
  extend,
  type Flow,
  openScope,
  withinWindow,
  withoutWindow,
} from './flow.ts';
import { type Aggregate, fieldOf, fieldsIn, namesOf, type Windowing } from './operators.ts';
import { type Call, groupBy, partials } from './partials.ts';

export async function compileAggregate(aggregate: Aggregate, context: CompileContext): Promise<Flow> {
  const { groups, aggregates } = aggregate;
  const needed = [...groups, ...fieldsIn(aggregates)];
  const paned = sharesPanes(aggregate) ? (aggregate.input as Windowing) : undefined;
  let input = await context.compile(paned?.input ?? aggregate.input, paned ? [...needed, paned.time] : needed);
  if (paned) input = { ...input, window: windowOver(input, paned) };

  const calls: Call[] = [];
  let mergeable = input.appendOnly;
  for (const { field, expression } of aggregates) {
    const call = await settledAggregate(expression, tieBreak(input, false), context.syntax);
    const merge = call.distinct ? undefined : mergeOf(call);
    mergeable &&= !!(merge || call.distinct);
    calls.push({ field, sql: await context.syntax.printExpression(call), merge, reads: fieldsIn(call) });
  }
  // Without groups, it takes an aggregate to make one row of many.
  if (groups.length + calls.length === 0) {
    const count = await context.syntax.parseExpression('count(*)');
    calls.push({ field: context.newField(), sql: 'count(*)', merge: mergeOf(count), reads: [] });
  }
  const windowed = withinWindow(input, groups);
  const keys = windowed && input.window ? [...groups, input.window.fields.at] : groups;

  let flow: Flow;
  if (paned) flow = await overPanes(input, paned, groups, calls, mergeable, context);
  else if (mergeable) flow = overPartials(input, groups, calls, context);
  else {
    const rows = fits(input, groups) ? input : keepRows(input, groups, needed, context);
    const list = [...keys, ...calls.map(({ sql, field }) => `${sql} AS ${field}`), '1 AS _diff'];
    flow = extend(rows, (state) => `SELECT ${list.join(', ')} FROM (${state})${groupBy(keys)}`);
  }
  const latest = aggregates.find(
    ({ expression }) =>
      expression.function_name === 'max' && argumentsOf(expression).map(fieldOf).join() === input.time?.field,
  );
  return {
    ...flow,
    fields: [...keys, ...namesOf(aggregates)],
    key: groups,
    naturalKey: true,
    arrival: [],
    window: windowed ? input.window : undefined,
    time: groups.includes(input.time?.field ?? '') ? input.time : latest && { field: latest.field },
    expiry: combinedExpiry(input, windowed, true),
  };
}

function overPartials(input: Flow, groups: string[], calls: Call[], context: CompileContext): Flow {
  const at = withinWindow(input, groups) ? input.window?.fields.at : undefined;
  const { fold, compact, finals } = partials(groups, calls, at);
  const list = [...groups, ...(at ? [`__t AS ${at}`] : []), ...finals, '1 AS _diff'].join(', ');
  return openScope(
    input,
    {
      fold,
      compact,
      time: at ? { kind: 'window' } : undefined,
      body: (state, { keep }) =>
        `SELECT ${list} FROM (${state})${at ? ` WHERE ${keep('__t')}` : ''}${groupBy(at ? [...groups, '__t'] : groups)}`,
    },
    { hashed: at ? withoutWindow(input, groups) : groups, at, keeps: 'their partials' },
    context,
  );
}
