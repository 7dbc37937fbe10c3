import { z } from 'zod';
import { formats } from './batch.ts';

export function isEncoding(label: string): boolean {
  try {
    return new TextDecoder(label).encoding !== '';
  } catch {
    return false;
  }
}

/** The WITH options of any stream or table that say how its input is read. */
export const formatOptions = z.strictObject({
  format: z
    .enum(formats)
    .optional()
    .describe("The input's format. The default comes from the file's ending or the content type."),
  records: z
    .string()
    .regex(/^(\/([^~]|~[01])*)?$/, "must be a JSON Pointer, such as '/data/stations'")
    .optional()
    .describe("A JSON Pointer to the array of records inside a JSON document, such as '/data/stations'."),
  encoding: z
    .string()
    .refine(isEncoding, "must name an encoding, such as 'windows-1252' or 'utf-16le'")
    .optional()
    .describe("Any label that TextDecoder knows, such as 'windows-1252'. The default is UTF-8."),
  separator: z
    .string()
    .transform((text) => (text === '\\t' || text === 'tab' ? '\t' : text))
    .pipe(z.string().regex(/^[\t !#-~]$/, "must be one character, such as ';', or 'tab'"))
    .optional()
    .describe("What separates the cells of CSV: one character, or 'tab'. The default is found from the file's header."),
  header: z
    .union([z.boolean(), z.stringbool()])
    .optional()
    .describe('False for CSV without a header row: its cells then fill the columns in their declared order.'),
  decimal_mark: z
    .enum(['.', ','])
    .optional()
    .describe('The decimal mark of numbers in text. The default is found from a CSV file, and is otherwise a point.'),
  date_order: z
    .enum(['day_first', 'month_first'])
    .optional()
    .describe('How to read a date such as 03/04/2024. The default is what the other dates of the file show.'),
  epoch: z
    .enum(['s', 'ms', 'us', 'ns'])
    .optional()
    .describe('The unit of a number in a time column. The default is told from its size.'),
  time_format: z
    .string()
    .min(1)
    .optional()
    .describe("A strptime format that is tried first for every time column, such as '%d.%m.%y %Hh%M'."),
  null_values: z.coerce.string().optional().describe("Other spellings of NULL, separated by commas, such as '-,NA'."),
  on_violation: z
    .enum(['reject_row', 'reject_batch'])
    .optional()
    .describe('Whether a reject, of any cause, takes its whole batch with it. The default is reject_row.'),
  batch_rows: z.coerce
    .number()
    .int()
    .positive()
    .optional()
    .describe(
      'Cuts a file or an endless source into batches of this many records, for reject_batch and expectations about a batch.',
    ),
  expectations: z.string().min(1).optional().describe('The path of a Great Expectations suite, as JSON.'),
});

export type FormatOptions = z.infer<typeof formatOptions>;
export type Format = NonNullable<FormatOptions['format']>;
