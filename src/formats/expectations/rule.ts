import { z } from 'zod';
import { FreshetError } from '../../error.ts';
import type { Operand, Operands } from './operands.ts';

/** Says something of each row. */
export interface RowRule {
  /** The columns whose values a reject quotes. */
  about: Operand[];
  /** SQL for the rows that count. */
  considered: string;
  holds: string;
  /** The share of them for which it must hold. */
  mostly: number;
  /** `holds` looks at other rows, and may use `__index` for their order. */
  window?: true;
}

/** Says something of a batch, which is the relation `__batch`. */
export interface BatchRule {
  /** What is measured, in words. */
  what: string;
  /** A SELECT of one value. */
  observed: string;
  holds(observed: string): string;
  /** It reads `__names`, the list of each record's field names. */
  names?: true;
  failsEmpty?: boolean;
}

/** Undefined when the declared types already guarantee it. */
export type Rule = RowRule | BatchRule | undefined;

/** Throws a FreshetError for arguments that it cannot honour. */
export type Definition = (args: Record<string, unknown>, operands: Operands) => Rule;

export function define<Shape extends z.ZodRawShape>(
  shape: Shape,
  compile: (args: z.infer<z.ZodObject<Shape>>, operands: Operands) => Rule,
): Definition {
  return (args, operands) => {
    const unknown = Object.keys(args).find((key) => !Object.hasOwn(shape, key));
    if (unknown) throw new FreshetError('invalid', `its argument "${unknown}" is not supported`);
    const { data, error } = z.object(shape).safeParse(args);
    if (data) return compile(data, operands);
    const key = String(error?.issues[0]?.path[0]);
    throw new FreshetError(
      'invalid',
      key in args ? `"${key}" cannot be ${JSON.stringify(args[key])}` : `it needs "${key}"`,
    );
  };
}

const bound = z.union([z.number(), z.string()]).optional();
export const flag = z.boolean().optional();
export const column = z.string();
export const range = { min_value: bound, max_value: bound, strict_min: flag, strict_max: flag };
export const valueSet = z.array(z.union([z.number(), z.string(), z.boolean(), z.null()]));

export type Range = z.infer<z.ZodObject<typeof range>>;
export type Value = z.infer<typeof valueSet>[number];
