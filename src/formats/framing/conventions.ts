// Learns from a file's own values whether 03/04/2024 is in March, and whether 1,234 is more than a thousand.
import { FreshetError } from '../../error.ts';
import { kindOf } from '../convert/kinds.ts';
import type { FormatOptions } from '../options.ts';
import type { DeclaredColumn } from '../schema.ts';
import { matches } from './bytes.ts';
import type { Framing } from './framing.ts';

/** Counts the values that fit only one of two readings. */
class Vote<Choice extends string> {
  readonly #counts = new Map<Choice, number>();
  #total = 0;
  /** The first value that fits both, with its column. */
  doubt: string | undefined;

  /** A value was seen that says nothing yet, such as 01/01/2024. */
  expected = false;

  add(choice: Choice): void {
    this.#counts.set(choice, (this.#counts.get(choice) ?? 0) + 1);
    this.#total++;
  }

  get open(): boolean {
    return this.doubt !== undefined && this.#total === 0;
  }

  get awaited(): boolean {
    return this.open || (this.expected && this.#total === 0);
  }

  /** A few bad values do not overturn a file's convention. */
  get winner(): Choice | undefined {
    return [...this.#counts].find(([, count]) => count > this.#total / 2)?.[0];
  }
}

const numericDate = /^(\d\d?)[-/](\d\d?)[-/]\d\d(?:\d\d)?(?!\d)/;
const eitherMark = /^[1-9]\d{0,2}[.,]\d{3}$/;
const pointDecimal = /^(?:\d{1,3}(?:,\d{3})+(?:\.\d*)?|[\d\s']*\.\d+(?:e[-+]?\d+)?)$/i;
const commaDecimal = /^(?:\d{1,3}(?:\.\d{3})+(?:,\d*)?|[\d\s']*,\d+(?:e[-+]?\d+)?)$/i;
const spreadsheetDay = /^[345]\d{4}(?:[.,]\d+)?$/;

export class Survey {
  readonly #dates = new Vote<'day_first' | 'month_first'>();
  readonly #marks = new Vote<'.' | ','>();
  readonly #onlySerials = new Map<string, boolean>();
  readonly #options: FormatOptions;
  readonly #known: Framing;

  constructor(options: FormatOptions, known: Framing) {
    this.#options = options;
    this.#known = known;
  }

  /** Whether the values of a column have anything to teach. */
  wants({ type }: DeclaredColumn): boolean {
    const { date_order, time_format, decimal_mark } = this.#options;
    const kind = kindOf(type);
    if (kind === 'time') return !(date_order ?? time_format ?? this.#known.dateOrder);
    return (kind === 'integer' || kind === 'fraction') && !(decimal_mark ?? this.#known.decimalMark);
  }

  see({ name, type }: DeclaredColumn, value: string): void {
    const kind = kindOf(type);
    if (value === '' || value.length > 100) return;
    if (kind === 'time') this.#seeTime(name, value);
    else this.#seeNumber(name, value.replace(/^[-+−(]|[-)]$/g, ''), kind === 'integer');
  }

  /** Something that may be ambiguous has come or is coming, and nothing yet that settles it. */
  get undecided(): boolean {
    return this.#dates.awaited || this.#marks.awaited;
  }

  /** Makes the survey wait for the decimal mark, if a number further on may depend on it. */
  lookAhead(bytes: Buffer): void {
    if (!this.#marks.winner && matches(bytes, /[^\d.,][1-9]\d{0,2}[.,]\d{3}(?![\d.,])/)) this.#marks.expected = true;
  }

  get learnt(): Framing {
    const [dateOrder, decimalMark] = [this.#dates.winner, this.#marks.winner];
    return { ...(dateOrder && { dateOrder }), ...(decimalMark && { decimalMark }) };
  }

  requireSettled(origin: string): void {
    const refuse = (message: string, hint: string): never => {
      throw new FreshetError('invalid', `${origin}: ${message}`, { hint });
    };
    if (this.#dates.open) {
      const hint = "Set date_order = 'day_first' or 'month_first'.";
      refuse(`${this.#dates.doubt} is ambiguous: no date shows whether the day or the month comes first`, hint);
    }
    if (this.#marks.open) {
      refuse(`${this.#marks.doubt} is ambiguous: no number shows the decimal mark`, "Set decimal_mark = '.' or ','.");
    }
    const serial = [...this.#onlySerials].find(([, only]) => only)?.[0];
    if (serial !== undefined && this.#known.first && this.#options.epoch === undefined) {
      const hint = "Save them as dates, or set epoch = 's' if they are seconds since 1970.";
      refuse(`column "${serial}" seems to hold a spreadsheet's serial numbers in place of dates`, hint);
    }
  }

  #seeTime(column: string, value: string): void {
    this.#onlySerials.set(column, (this.#onlySerials.get(column) ?? true) && spreadsheetDay.test(value));
    const [, first = 0, second = 0] = numericDate.exec(value)?.map(Number) ?? [];
    if (first > 0 && first === second) this.#dates.expected = true;
    if (first === second || Math.min(first, second) > 12 || Math.min(first, second) < 1) return;
    if (first > 12) this.#dates.add('day_first');
    else if (second > 12) this.#dates.add('month_first');
    else this.#dates.doubt ??= `"${value}" in column "${column}"`;
  }

  #seeNumber(column: string, value: string, whole: boolean): void {
    if (eitherMark.test(value)) {
      // A point is taken at its word, except in the kind of file that decimal commas give rise to.
      // Nor is it in a count such as 2.000, unless commas separate the cells: that would pass for 2.
      const separator = this.#known.csv?.separator;
      const thousands = whole && separator !== ',' && value.endsWith('.000');
      if (value.includes('.') && separator !== ';' && !thousands) return;
      if (whole && value.includes(',') && separator === ',') this.#marks.add('.');
      else this.#marks.doubt ??= `"${value}" in column "${column}"`;
    } else if (pointDecimal.test(value)) this.#marks.add('.');
    else if (commaDecimal.test(value)) this.#marks.add(',');
  }
}
