// The JSON of a Great Expectations suite, of version 0.x or 1.x.
import { z } from 'zod';
import { FreshetError } from '../../error.ts';

const values = z.record(z.string(), z.unknown()).nullish();

const suiteFile = z.object({
  expectations: z.array(
    z.union([
      z.object({ type: z.string(), kwargs: values }),
      z.object({ expectation_type: z.string(), kwargs: values }),
    ]),
  ),
  suite_parameters: values,
  evaluation_parameters: values,
});

/** Arguments that shape a report, or that the declared types make needless. */
const IGNORED = [
  ...['result_format', 'catch_exceptions', 'include_config', 'meta', 'notes', 'description', 'batch_id', 'severity'],
  ...['condition_parser', 'parse_strings_as_datetimes', 'output_strftime_format', 'allow_cross_type_comparisons'],
];

export interface Expectation {
  name: string;
  /** Without those that are null. Throws if one is a parameter that the suite does not define. */
  arguments(): Record<string, unknown>;
}

/** Undefined for JSON that is not a suite. */
export function parseSuite(json: unknown): Expectation[] | undefined {
  const { data } = suiteFile.safeParse(json);
  const parameters = new Map(Object.entries({ ...data?.evaluation_parameters, ...data?.suite_parameters }));
  const resolve = (key: string, value: unknown): unknown => {
    const parameter = (value as { $PARAMETER?: string } | null)?.$PARAMETER;
    if (parameter === undefined) return value;
    if (parameters.has(parameter)) return parameters.get(parameter);
    throw new FreshetError('invalid', `"${key}" is a $PARAMETER that the suite gives no value`);
  };
  return data?.expectations.map((entry) => ({
    name: 'type' in entry ? entry.type : entry.expectation_type,
    arguments: () =>
      Object.fromEntries(
        Object.entries(entry.kwargs ?? {})
          .filter(([key]) => !IGNORED.includes(key))
          .map(([key, value]) => [key, resolve(key, value)])
          .filter(([, value]) => value !== null),
      ),
  }));
}
