import { literal } from '../sql/quote.ts';
import type { Quote } from './derived.ts';
import type { Draft } from './draft.ts';
import type { Field } from './fields.ts';
import type { Sampled } from './story.ts';
import { INSTANT } from './types.ts';

const lineWidth = 110;

/** `source` holds the connector's options, as they stand between the quotes. */
export function pipelineFile(draft: Draft, source: Record<string, string>): string {
  return `${[...streamStatements(draft, source), ...viewStatements(draft)].join('\n\n')}\n`;
}

/** An option's value in which `${` starts no variable. */
export function verbatim(text: string): string {
  return text.replaceAll('${', () => '$${');
}

function streamStatements(draft: Draft, source: Record<string, string>): string[] {
  const { stream, fields, total, derived, options, story, quote } = draft;
  const width = Math.min(24, Math.max(...[...fields, ...derived].map(({ name }) => quote(name).length)));
  const column = (name: string, rest: string): string => `${quote(name).padEnd(width)} ${rest}`;
  // No other type takes the label of a line of totals.
  const check = ({ name, type }: Field): string =>
    name === total?.column && type === 'VARCHAR'
      ? ` CHECK (${quote(name)} IS DISTINCT FROM ${literal(total.label)})`
      : '';
  const items = [
    ...fields.map((field) => column(field.name, typeOf(field, quote, '  ') + check(field))),
    ...derived.map(({ name, type, sql, comment }) => {
      return `${comment ? `-- ${comment}\n  ` : ''}${column(name, `${shortName(type)} AS (${sql})`)}`;
    }),
  ];
  const time = story.time && quote(story.time.column.name);
  if (time) {
    const comment = '-- The event time. A row that comes later than this still counts, and revises its window.';
    items.push(`${comment}\n  WATERMARK FOR ${time} AS ${time} - INTERVAL 1 MINUTE`);
  }
  const reading = Object.entries(options).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, value === '\t' ? 'tab' : verbatim(String(value))] as const],
  );
  const settings = [...Object.entries(source), ...reading].map(([name, value]) => `${name} = ${literal(value)}`);
  return [
    ...(time ? ["-- The zone of the charts, and of times that come without one.\nSET TimeZone = 'UTC';"] : []),
    `-- The types come from a sample. A row that does not fit is kept in freshet.rejects, with the reason.
CREATE STREAM ${quote(stream)} (\n  ${items.join(',\n  ')}\n) WITH (${listed(settings, '')});`,
  ];
}

function typeOf({ type, members }: Field, quote: Quote, indent: string): string {
  const parts = members?.map((field) => `${quote(field.name)} ${typeOf(field, quote, `${indent}  `)}`);
  return parts ? `STRUCT(${listed(parts, indent)})` : shortName(type);
}

function shortName(type: string): string {
  return type === INSTANT ? 'TIMESTAMPTZ' : type;
}

/** On one line if that is short, and otherwise on as few lines of their own as it takes. */
function listed(items: string[], indent: string): string {
  if (items.join(', ').length < lineWidth - 30) return items.join(', ');
  const lines: string[] = [];
  for (const item of items) {
    const joined = `${lines.at(-1)}, ${item}`;
    if (lines.length > 0 && joined.length < lineWidth) lines[lines.length - 1] = joined;
    else lines.push(item);
  }
  return `\n${indent}  ${lines.join(`,\n${indent}  `)}\n${indent}`;
}

function viewStatements({ stream, story, views, aliases, quote }: Draft): string[] {
  const { time, kind, measures } = story;
  const count = `count(*) AS ${quote(aliases.rows)}`;
  const statistic = (name: 'avg' | 'min' | 'max', column: Sampled): string =>
    `${name}(${quote(column.name)}) AS ${quote(aliases.of.get(column)?.[name] ?? '')}`;
  const view = (name: string, lines: string[][], from: string): string => {
    const columns = lines.filter((line) => line.length > 0).map((line) => line.join(', '));
    const short = `SELECT ${columns.join(', ')} FROM ${from}`;
    const select = short.length < lineWidth ? short : `SELECT ${columns.join(',\n       ')}\nFROM ${from}`;
    return `CREATE VIEW ${quote(name)} AS\n${select};`;
  };

  const ts = time && quote(time.column.name);
  const span = ts ? [`min(${ts}) AS ${aliases.earliest}`, `max(${ts}) AS ${aliases.latest}`] : [];
  const averages = measures.slice(0, 1).map((column) => statistic('avg', column));
  const totals = view(views.totals, [[count, ...averages], span], quote(stream));
  const statements = [`-- A view is any SELECT, and is kept up to date. Edits apply while it runs.\n${totals}`];
  if (time) {
    const windows = `TUMBLE(${quote(stream)}, ${ts}, INTERVAL 1 ${time.unit}) GROUP BY ALL`;
    const ranges = measures.map((column) => (['min', 'avg', 'max'] as const).map((name) => statistic(name, column)));
    statements.push(view(views.counts, [['window_start', ...(kind ? [quote(kind.name)] : []), count]], windows));
    if (ranges.length > 0) statements.push(view(views.averages, [['window_start'], ...ranges], windows));
  }
  for (const [column, name] of views.by) {
    statements.push(view(name, [[quote(column.name), count, ...averages]], `${quote(stream)} GROUP BY ALL`));
  }
  return statements;
}
