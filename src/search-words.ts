export interface SearchWord<Column> {
  /** In lower case. `*` stands for any characters. */
  pattern: string;
  /** The only column that it looks in. */
  column?: Column;
  /** It leaves out the rows that hold it. */
  without: boolean;
}

/** Takes a search apart. What comes before a colon is text, unless it names one of `columns`. */
export function searchWords<Column extends { name: string }>(text: string, columns: Column[]): SearchWord<Column>[] {
  return (text.match(/(?:"[^"]*"?|[^\s"])+/g) ?? []).map((word) => {
    const [, minus, rest = ''] = /^(-(?=.))?(.*)$/s.exec(word) ?? [];
    const [, prefix, value = ''] = /^([^":]+):(.*)$/s.exec(rest) ?? [];
    const column = columns.find(({ name }) => name.toLowerCase() === prefix?.toLowerCase());
    return { pattern: (column ? value : rest).replaceAll('"', '').toLowerCase(), column, without: Boolean(minus) };
  });
}
