// As much of DuckDB's SQL as it takes to colour a query and to write a name.
import { SQLDialect } from '@codemirror/lang-sql';
import { identifier } from '../../../src/sql/quote.ts';

const words = (text: string): string[] => text.split(/\s+/);

/** Words that cannot be a name without quotes, and that a SELECT may need. */
const reserved = words(`all and anti any array as asc asof at by case cast collate columns cross desc describe distinct
  else end except false from full glob group having ilike in inner intersect into is join lambda lateral left like limit
  natural not null offset on or order outer pivot positional qualify right select semi similar summarize tablesample then
  to true try_cast union unpivot using when where window with`);

const reservedAndRare = words(`analyse analyze asymmetric authorization binary both check collation column concurrently
  constraint create default deferrable do fetch for foreign freeze generated initially isnull leading map notnull only
  overlaps pivot_longer pivot_wider placing primary references returning show some struct symmetric table trailing tuple
  unique unpack variadic verbose`);

export const keywords = [
  ...reserved,
  ...words(
    'between exclude exists filter following interval nulls over partition preceding recursive sample unbounded',
  ),
];

export const typeNames = words('bigint boolean date decimal double integer json timestamp timestamptz varchar');

export const dialect = SQLDialect.define({
  keywords: keywords.join(' '),
  types: typeNames.join(' '),
  operatorChars: '*+-%<>!=&|~^/:',
  doubleDollarQuotedStrings: true,
  caseInsensitiveIdentifiers: true,
});

/** With quotes only if it needs them. */
export function nameSql(name: string): string {
  const taken = [reserved, reservedAndRare].some((list) => list.includes(name.toLowerCase()));
  return /^[a-z_]\w*$/i.test(name) && !taken ? name : identifier(name);
}
