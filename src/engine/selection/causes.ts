// A cause is a reject's reason without the offending values, so that the rejects of one fault have the same.
import { FreshetError } from '../../error.ts';
import { rejectsId, sinkRejectsId } from '../../plan/inputs.ts';
import { literal } from '../../sql/quote.ts';

/**
 * The reasons that quote a value, each as what stands before it and what stands after. The first that fits applies.
 * A value may hold any text, so it reaches from the first place where it can start to the last where it can end.
 */
const wordings: [before: string, value: string, after: string, standIn?: string][] = [
  ['column ".*?": ', '".*"', ' is (?:not a valid|ambiguous).*'],
  ['its batch fails \\S+(?: \\{.*?(?:\\}|\\.\\.\\.))?: .*? is ', '.*', ''],
  ['(?:CHECK \\(|column "|(?i:expect)).*?: column ".*?" is ', '(?:"|NULL).*', ''],
  ['it has ', '\\d+ cells?', ' in place of \\d+', '… cells'],
  ['the \\w+ answered \\d+: ', '.*', ''],
  ['.*?: the primary key ', '.*', ' came before'],
  ['.*?: ', '.*', ' is in a window that retention has frozen'],
];

const neighbours = 'its batch was rejected for record';

/** SQL for the cause of a reason. */
export function causeOf(reason: string): string {
  const own = `regexp_replace(${reason}, '^${neighbours} \\d+: ', '')`;
  const cases = wordings.map(([before, value, after, standIn = '…']) => {
    const pattern = literal(`(?s)^(${before})${value}(${after})$`);
    return `WHEN regexp_matches(${own}, ${pattern}) THEN regexp_replace(${own}, ${pattern}, '\\1${standIn}\\2')`;
  });
  return `(if(starts_with(${reason}, '${neighbours}'), 'its batch was rejected, as ', '') || CASE\n${cases.join('\n')}\nELSE ${own} END)`;
}

export const holdsRejects = (relation: string): boolean => relation === rejectsId || relation === sinkRejectsId;

export function requireRejects(relation: string): void {
  if (holdsRejects(relation)) return;
  throw new FreshetError('invalid', `only ${rejectsId} and ${sinkRejectsId} have causes, and not "${relation}"`);
}
