export type Row = Record<string, unknown>;

/** The rows that a subscriber holds after the events that it has had. */
export class Replica {
  readonly #rows = new Map<string, Row>();
  #key: string[] = [];

  get rows(): Row[] {
    return [...this.#rows.values()];
  }

  apply(event: string, json: string): void {
    if (event === 'error') throw new Error(`The subscription failed: ${json}`);
    const data: { key?: string[]; rows?: Row[]; upsert?: Row[]; remove?: Row[] } = JSON.parse(json);
    if (event === 'snapshot') this.#rows.clear();
    this.#key = data.key ?? this.#key;
    for (const key of data.remove ?? []) this.#rows.delete(valuesOf(key, this.#key));
    for (const row of data.rows ?? data.upsert ?? []) this.#rows.set(valuesOf(row, this.#key), row);
  }
}

export function valuesOf(row: Row, columns: string[]): string {
  return JSON.stringify(columns.map((column) => row[column]));
}
