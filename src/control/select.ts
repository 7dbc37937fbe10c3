import type { Freshet, Result } from '../api.ts';
import { FreshetError, messageOf } from '../error.ts';

const wholeRelation = /^\s*(?:SELECT\s+\*\s+)?FROM\s+(?:([\p{L}\p{N}_]+)|"([^"]+)")\s*(?:\(\s*\))?\s*;?\s*$/iu;
const refusedRelation = /^(?:unknown stream, table or view "(.+)"$|(.+)\(\) cannot be read here)/;

/** Runs a user's SELECT. The engine's SQL cannot read a named query, so `FROM name` by itself is taken as a read of it. */
export async function select(freshet: Freshet, sql: string, parameters: Record<string, string>): Promise<Result> {
  const queryNamedIn = (match: RegExpExecArray | null): string | undefined => {
    const wanted = (match?.[1] ?? match?.[2])?.toLowerCase();
    return freshet.describe().relations.find(({ kind, name }) => kind === 'query' && name.toLowerCase() === wanted)
      ?.name;
  };
  const query = queryNamedIn(wholeRelation.exec(sql));
  if (query) return freshet.read(query, { parameters });
  if (Object.keys(parameters).length > 0) {
    throw new FreshetError('usage', '--param needs SQL that only names a query', { hint: howToRun('NAME') });
  }
  return freshet.query(sql).catch((error: unknown) => {
    const nested = queryNamedIn(refusedRelation.exec(messageOf(error)));
    if (!nested) throw error;
    throw new FreshetError('invalid', `"${nested}" is a query, which other SQL cannot read`, {
      hint: howToRun(nested),
    });
  });
}

function howToRun(name: string): string {
  return `Run freshet query "FROM ${name}", with --param name=value for each parameter.`;
}
