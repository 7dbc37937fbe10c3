import { availableParallelism, cpus } from 'node:os';

/** Prints a Markdown table, under a line that names the machine. */
export function printTable(title: string, header: string[], rows: string[][]): void {
  const widths = header.map((name, column) => Math.max(name.length, ...rows.map((row) => row[column]?.length ?? 0)));
  const line = (cells: string[]): string =>
    `| ${widths.map((width, column) => (cells[column] ?? '')[column ? 'padStart' : 'padEnd'](width)).join(' | ')} |`;
  console.log(`\n${title}; ${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}\n`);
  console.log([header, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n'));
}

export function whole(value: number): string {
  return Math.round(value).toLocaleString('en-US');
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] as number;
}

/** The least of the values that at least this share of them do not exceed. */
export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] as number;
}
