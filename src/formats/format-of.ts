import type { Format } from './options.ts';

const endings = new Map<string, Format>([
  ['json', 'json'],
  ['jsonl', 'json'],
  ['ndjson', 'json'],
  ['geojson', 'json'],
  ['csv', 'csv'],
  ['tsv', 'csv'],
  ['parquet', 'parquet'],
  ['logfmt', 'logfmt'],
  ['txt', 'text'],
]);

const contentTypes = new Map<string, Format>([
  ['application/json', 'json'],
  ['application/jsonl', 'json'],
  ['application/ndjson', 'json'],
  ['application/x-ndjson', 'json'],
  ['application/x-jsonlines', 'json'],
  ['application/csv', 'csv'],
  ['text/csv', 'csv'],
  ['text/tab-separated-values', 'csv'],
  ['application/vnd.apache.parquet', 'parquet'],
  ['application/x-parquet', 'parquet'],
  ['text/plain', 'text'],
]);

/** Looks past `.gz` and the suffix that rotation adds, as in `events.jsonl.2.gz`. `.log` says nothing of the format. */
export function formatOfPath(path: string): Format | undefined {
  const ending = /\.([a-z]+)(?:[-._]\d[-\d_]*)?$/.exec(path.toLowerCase().replace(/\.gz$/, ''))?.[1];
  return endings.get(ending ?? '');
}

export function formatOfContentType(contentType: string): Format | undefined {
  const type = contentType.toLowerCase().replace(/;.*/s, '').trim();
  return contentTypes.get(type) ?? (type.endsWith('+json') ? 'json' : undefined);
}
