import { withOwner } from '../control/owner.ts';
import { renderCsv } from '../csv.ts';
import { absenceOf, type ProjectOptions, targetOf } from './target.ts';
import { printable } from './terminal.ts';

export async function query(
  sql: string,
  options: ProjectOptions & { format: 'table' | 'json' | 'csv'; param?: Record<string, string> },
): Promise<void> {
  const target = targetOf(options.project, options);
  const absence = absenceOf(options);
  if (absence) target.log.warn(absence);
  const { columns, json } = await withOwner(target, (owner) => owner.query(sql, options.param ?? {}));
  let text = json;
  if (options.format !== 'json') {
    const render = options.format === 'csv' ? renderCsv : (await import('./table.ts')).renderTable;
    text = render(columns, JSON.parse(json));
  }
  process.stdout.write(`${process.stdout.isTTY ? printable(text) : text}\n`);
}
