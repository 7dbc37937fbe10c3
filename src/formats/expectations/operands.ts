// A suite's columns and constants as SQL that can be compared.
import { FreshetError } from '../../error.ts';
import { identifier, literal } from '../../sql/quote.ts';
import { kindOf } from '../convert/kinds.ts';
import { positionOf, textColumn } from '../names.ts';
import type { RowSchema } from '../schema.ts';
import type { Range, Value } from './rule.ts';

export interface Typed {
  value: string;
  type: string;
}

export interface Operand extends Typed {
  name: string;
  /** The value as the input spelled it. */
  text(): string;
}

export class Operands {
  /** Whether a rule needs the spelling of a value that is not text. */
  spelled = false;
  readonly #schema: RowSchema;

  constructor(schema: RowSchema) {
    this.#schema = schema;
  }

  column(wanted: string): Operand {
    const { columns } = this.#schema;
    const found =
      columns[
        positionOf(
          wanted,
          columns.map(({ name }) => name),
        )
      ];
    if (!found) throw new FreshetError('invalid', `the column "${wanted}" is not declared`);
    const { name, type, generated } = found;
    // To Great Expectations, NaN is a missing value.
    const value =
      type === 'DOUBLE' || type === 'FLOAT' ? `nullif(${identifier(name)}, 'NaN'::${type})` : identifier(name);
    const text = (): string => {
      if (type === 'VARCHAR' || generated !== undefined) return `${value}::VARCHAR`;
      this.spelled = true;
      return `coalesce(${textColumn(this.#schema, name)}, ${value}::VARCHAR)`;
    };
    return { name, type, value, text };
  }
}

const isNumeric = (type: string): boolean => kindOf(type) === 'integer' || kindOf(type) === 'fraction';
const isDate = (value: Value): boolean =>
  typeof value === 'string' && /^\d{4}-\d\d-\d\d([T ]\d\d:|$)/.test(value) && !Number.isNaN(Date.parse(value));

export function requireNumber(operand: Operand): string {
  if (isNumeric(operand.type)) return operand.value;
  if (operand.type === 'BOOLEAN') return `${operand.value}::INTEGER`;
  throw new FreshetError('invalid', `the column "${operand.name}" is ${operand.type}, not a number`);
}

function constant(value: Value, type: string): string {
  const kind = kindOf(type);
  if (isNumeric(type) && /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(String(value))) return `(${value})`;
  if (kind === 'boolean' && /^(true|false|0|1)$/i.test(String(value))) return `'${value}'::BOOLEAN`;
  if (kind === 'time' && isDate(value)) return `${literal(String(value))}::TIMESTAMPTZ`;
  if (kind === 'text' || kind === 'json' || kind === 'other') return literal(String(value));
  throw new FreshetError('invalid', `${JSON.stringify(value)} cannot be compared with ${type}`);
}

/** A time without a zone is compared as one of the project's, and an ENUM or a UUID as its text. */
function comparable({ value, type }: Typed): string {
  const kind = kindOf(type);
  if (kind === 'time') return `(${value})::TIMESTAMP${type.endsWith('ZONE') ? 'TZ' : '::TIMESTAMPTZ'}`;
  return kind === 'other' || kind === 'json' ? `(${value})::VARCHAR` : value;
}

export function isIn(operand: Typed, set: Value[]): string {
  const constants = set.filter((value) => value !== null).map((value) => constant(value, operand.type));
  return constants.length > 0 ? `${comparable(operand)} IN (${constants.join(', ')})` : 'false';
}

/** Text is read as a number or a time when its bounds are such. */
export function within(operand: Typed, { min_value, max_value, strict_min, strict_max }: Range): string {
  const bounds = [min_value, max_value].filter((bound) => bound !== undefined);
  if (bounds.length === 0) return `${operand.value} IS NOT NULL`;
  const as = bounds.every(isDate) ? 'TIMESTAMP WITH TIME ZONE' : typeof bounds[0] === 'number' ? 'DOUBLE' : undefined;
  const typed = as && operand.type === 'VARCHAR' ? { value: `try_cast(${operand.value} AS ${as})`, type: as } : operand;
  const side = (operator: string, strict: boolean | undefined, bound: Value | undefined): string[] =>
    bound === undefined ? [] : [`${comparable(typed)} ${operator}${strict ? '' : '='} ${constant(bound, typed.type)}`];
  return [...side('>', strict_min, min_value), ...side('<', strict_max, max_value)].join(' AND ');
}
