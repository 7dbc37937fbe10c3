import { identifier, literal } from '../sql/quote.ts';
import { convert, convertDouble, misfit, withoutNulls } from './convert/convert.ts';
import { type Dialect, having } from './convert/dialect.ts';
import type { Suite } from './expectations/suite.ts';
import { inputColumns, textColumn } from './names.ts';
import { extend, type Reader, UNEXAMINED } from './readers/reader.ts';
import { defaultOf, generatedColumns, quoted, valuesIn } from './rules.ts';
import type { RowSchema } from './schema.ts';

/** A row is known by its position, but DuckDB makes a join of a long IN list, which loses the order. Not in a lambda. */
function inOrder(sql: string): string {
  return having('unused', '0', () => `(${sql})`);
}

/**
 * A SELECT that adds to a reader's records the declared columns and `__reason`, which is NULL for a good row. It needs
 * `_arrived`. Unless the dialect is thorough or marking, it throws at the first row that is not plainly good.
 */
export function judge(reader: Reader, schema: RowSchema, suite: Suite, dialect: Dialect): string {
  const { thorough, marking } = dialect;
  const faults = [...reader.problems];
  const read: string[] = [];
  const converted: string[] = [];
  const filled: string[] = [];
  for (const column of inputColumns(schema)) {
    const { name, type } = column;
    const field = reader.fields.get(name);
    const source = textColumn(schema, name);
    const value = `${source}_value`;
    read.push(`${field?.double ?? (field?.text ? withoutNulls(field.text, dialect) : 'NULL::VARCHAR')} AS ${source}`);
    if (!field) {
      filled.push(`${defaultOf(column)} AS ${identifier(name)}`);
      continue;
    }
    converted.push(`${field.value ?? (field.double ? convertDouble : convert)(source, type, dialect)} AS ${value}`);
    const defaulted = column.default !== undefined && field.missing !== undefined;
    const unread = reader.problems.map(([condition]) => `WHEN ${condition} THEN ${value}`).join(' ');
    const final = defaulted
      ? `CASE ${unread} WHEN ${field.missing} THEN ${defaultOf(column)} ELSE ${value} END`
      : value;
    filled.push(`${final} AS ${identifier(name)}`);
    if (field.value !== undefined || type === 'VARCHAR') continue;
    const reason = `${literal(`column "${name}": `)} || ${quoted(source)} || ${misfit(source, type, dialect)}`;
    faults.push([`${value} IS NULL AND ${source} IS NOT NULL`, reason]);
  }
  const notNull = ({ name }: { name: string }): [string, string] => [
    `${identifier(name)} IS NULL`,
    literal(`column "${name}" is NULL or missing, but is declared NOT NULL`),
  ];
  faults.push(
    ...inputColumns(schema)
      .filter((column) => column.notNull)
      .map(notNull),
  );

  // TRY gives NULL for an error, so the struct tells that from an expression whose value is NULL.
  const guarded = (sql: string): string => inOrder(thorough || marking ? `try({value: ${sql}})` : `{value: ${sql}}`);
  const computed = generatedColumns(schema).flatMap((column, i) => {
    const { name, type, generated } = column;
    const reason = `${literal(`column "${name}" cannot be computed`)} || ${valuesIn(generated, schema.columns)}`;
    faults.push([`__generated${i} IS NULL`, reason], ...(column.notNull ? [notNull(column)] : []));
    return [
      [`${guarded(`CAST((${generated}\n) AS ${type})`)} AS __generated${i}`],
      [`__generated${i}.value AS ${identifier(name)}`],
    ];
  });
  const checks = schema.checks.map((check, i) => {
    const outcome = `if(__check${i} IS NULL, ' cannot be computed', ' fails')`;
    const reason = `${literal(`CHECK (${check})`)} || ${outcome} || ${valuesIn(check, schema.columns)}`;
    faults.push([`__check${i} IS NULL OR NOT __check${i}.value`, reason]);
    return `${guarded(`(${check}\n)::BOOLEAN`)} AS __check${i}`;
  });
  for (const [condition, reason] of suite.rowFaults) faults.push([inOrder(condition), reason]);

  const doubt = marking ? literal(UNEXAMINED) : "error('doubt')";
  const cases = faults.map(([condition, reason]) => `WHEN ${condition} THEN ${thorough ? reason : doubt}`);
  const reason = cases.length > 0 ? `CASE ${cases.join('\n')} END` : 'NULL';
  const notes = suite.notes.map(({ name, sql }) => `${inOrder(sql(reader))} AS ${name}`);
  return extend(reader.select, read, converted, filled, ...computed, checks, [
    `(${reason})::VARCHAR AS __reason`,
    ...notes,
  ]);
}
