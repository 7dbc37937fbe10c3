import type { SinkMistake } from '../connectors/sink.ts';
import type { Column } from '../sql/database.ts';

/** The columns that an option names, in any letter case. Unknown names are left out. */
export function columnsNamed(columns: Column[], names: string[]): Column[] {
  return names.flatMap((name) => columns.find((column) => column.name.toLowerCase() === name.toLowerCase()) ?? []);
}

export function checkColumnNames(option: string, names: string[], columns: Column[]): SinkMistake[] {
  return names.flatMap((name, index) => {
    const [column] = columnsNamed(columns, [name]);
    if (!column) {
      const hint = `The columns are ${columns.map((known) => known.name).join(', ')}.`;
      return { message: `${option} names "${name}", which is not a column`, hint };
    }
    return columnsNamed([column], names.slice(0, index)).length ? { message: `${option} names "${name}" twice` } : [];
  });
}
