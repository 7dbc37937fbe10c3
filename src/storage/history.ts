// History as SQL: files of any past layout, read as the columns that are declared now.
import { generatedColumns } from '../formats/rules.ts';
import type { DeclaredColumn } from '../formats/schema.ts';
import type { InputSpec } from '../plan/catalog.ts';
import { extraColumns } from '../plan/inputs.ts';
import type { TimeRange } from '../plan/time-ranges.ts';
import { timeLike } from '../plan/windows.ts';
import type { Column, Connection } from '../sql/database.ts';
import { identifier, identifiers } from '../sql/quote.ts';
import type { FileLayout, HistoryFile, InputEntry } from './manifest.ts';
import { draftParquet, readParquet, storable } from './parquet.ts';
import type { Store } from './store.ts';

/** Sequence numbers from `from` up to but not including `to`, and event times. */
export interface Selection {
  from?: number;
  to?: number;
  time?: TimeRange;
}

export function storedColumns(spec: InputSpec): Column[] {
  const own = [
    { name: '_seq', type: 'BIGINT' },
    { name: '_arrived', type: 'TIMESTAMP WITH TIME ZONE' },
  ];
  return [...spec.schema.columns.map(({ name, type }) => ({ name, type })), ...extraColumns(spec), ...own];
}

export function layoutOf({ schema, watermark, primaryKey, generatedWith }: InputSpec): FileLayout {
  return {
    columns: schema.columns.map(({ name, type, generated }) => ({ name, type, generated })),
    time: watermark?.column,
    key: primaryKey.map((name) => name.toLowerCase()).sort(),
    generatedWith,
  };
}

export function selectFiles(
  spec: InputSpec,
  entry: InputEntry,
  { from = 0, to = Infinity, time }: Selection,
): HistoryFile[] {
  const timed = entry.layouts.map((layout) => sameTime(layout, layoutOf(spec)));
  return entry.files.filter((file) => {
    const outside = time && file.time && timed[file.layout] && (file.time[1] < time.from || file.time[0] > time.to);
    return file.seq[1] >= from && file.seq[0] < to && !outside;
  });
}

export function sameTime(a: FileLayout, b: FileLayout): boolean {
  const timeColumn = ({ columns, time, generatedWith }: FileLayout): string => {
    const column = columns.find(({ name }) => name === time);
    return JSON.stringify([column, column?.generated && generatedWith]);
  };
  return timeColumn(a) === timeColumn(b);
}

/** One SELECT of `storedColumns` for each run of files that share a layout. */
export function fileRows(store: Store, spec: InputSpec, layouts: FileLayout[], files: HistoryFile[]): string[] {
  const runs: HistoryFile[][] = [];
  for (const file of files) {
    const run = runs.at(-1);
    if (run?.[0]?.layout === file.layout) run.push(file);
    else runs.push([file]);
  }
  return runs.map((run) => {
    const layout = layouts[(run[0] as HistoryFile).layout] as FileLayout;
    return asDeclared(readParquet(run.map(({ path }) => store.path(path))), layout, spec);
  });
}

/** A column that the files lack is its default, if that is a constant, or else NULL. A generated one is computed. */
function asDeclared(from: string, layout: FileLayout, spec: InputSpec): string {
  const declared = spec.schema.columns;
  const stored = (column: Column): FileLayout['columns'][number] | undefined =>
    layout.columns.find(({ name }) => name.toLowerCase() === column.name.toLowerCase());
  const alike = layout.generatedWith === spec.generatedWith;
  const stale = declared.filter(
    (column) => column.generated && !(alike && column.generated === stored(column)?.generated),
  );
  const read = storedColumns(spec).flatMap(({ name, type }) => {
    const column = declared.find((candidate) => candidate.name === name);
    if (column && stale.includes(column)) return [];
    return [
      `(${!column || stored(column) ? identifier(name) : constantDefault(column)})::${type} AS ${identifier(name)}`,
    ];
  });
  const rows = `SELECT ${read.join(', ')} FROM ${from}`;
  if (stale.length === 0) return rows;
  const generated = generatedColumns(spec.schema)
    .filter(({ name }) => stale.some((column) => column.name === name))
    .map(({ name, generated }) => `TRY(${generated}) AS ${identifier(name)}`);
  const names = identifiers(storedColumns(spec).map(({ name }) => name));
  return `SELECT ${names} FROM (SELECT *, ${generated.join(', ')} FROM (${rows}))`;
}

function constantDefault({ default: value = 'NULL' }: DeclaredColumn): string {
  const withoutText = value.replace(/'[^']*'/g, '').replace(/\bCAST\(/gi, '');
  return /\w\(|current_|localtime/i.test(withoutText) ? 'NULL' : value;
}

export function timeFilter(spec: InputSpec, { from, to }: TimeRange): string[] {
  const time = identifier(spec.watermark?.column ?? '');
  const bound = (comparator: string, ms: number): string[] =>
    Number.isFinite(ms) ? [`${time} ${comparator} ${timeLike(`${ms}::BIGINT * 1000`, time)}`] : [];
  return [...bound('>=', from), ...bound('<=', to)];
}

/** Writes rows of `storedColumns` to a new file, in the order given. There is none for no rows. */
export async function writeHistory(
  connection: Connection,
  store: Store,
  spec: InputSpec,
  layout: number,
  rows: string,
  writer?: string,
): Promise<HistoryFile[]> {
  const select = `SELECT ${storable(storedColumns(spec))} FROM (${rows})`;
  const draft = await draftParquet(
    connection,
    select,
    store.path(await store.newFile('history', spec.name, 0)),
    writer,
  );
  if (draft.rows === 0) return [];
  const seq = draft.bounds('_seq')?.map(Number) as [number, number];
  const arrived = timeRange(draft.bounds('_arrived')) as [number, number];
  const time = spec.watermark && timeRange(draft.bounds(spec.watermark.column));
  const path = await store.newFile('history', spec.name, seq[0]);
  await draft.publish(store.path(path));
  return [{ path, rows: draft.rows, bytes: draft.bytes, layout, seq, arrived, time }];
}

/** Whole milliseconds around two times in UTC. There are none for infinity, or outside the years 1 to 9999. */
function timeRange(bounds: [string, string] | undefined): [number, number] | undefined {
  const [from = NaN, to = NaN] = (bounds ?? []).map((text) =>
    Date.parse(text.replace(/^(\S+) (.*?)(\+00)?$/, '$1T$2Z')),
  );
  return Number.isFinite(from + to) ? [from, to + 1] : undefined;
}
