import { type Token, unquoted } from './tokens.ts';

const clockKeywords = ['current_date', 'current_time', 'current_timestamp', 'localtime', 'localtimestamp'];

/** The functions, and the keywords that stand for them, whose result is the time. */
export const clockFunctions: ReadonlySet<string> = new Set([
  ...clockKeywords,
  ...['now', 'today', 'ago', 'transaction_timestamp', 'get_current_time', 'get_current_timestamp'],
  ...['current_localtime', 'current_localtimestamp'],
]);

/** The other functions whose result does not follow from their arguments. */
export const volatileFunctions: ReadonlySet<string> = new Set([
  ...['random', 'setseed', 'uuid', 'uuidv4', 'uuidv7', 'gen_random_uuid', 'nextval', 'currval', 'setval'],
  ...['current_query', 'current_query_id', 'current_connection_id', 'current_transaction_id', 'txid_current'],
  ...['current_database', 'current_schema', 'current_schemas', 'current_setting', 'in_search_path', 'getvariable'],
  ...['stats', 'vector_type', 'write_log', 'sleep_ms'],
]);

/** The tokens that call a function, by its name in lower case. */
export function callsIn(tokens: readonly Token[]): { name: string; token: Token }[] {
  return tokens.flatMap((token, at) => {
    if (token.kind !== 'word' && token.kind !== 'quoted') return [];
    const name = unquoted(token).toLowerCase();
    const isCall = tokens[at + 1]?.text === '(' || (token.kind === 'word' && clockKeywords.includes(name));
    return isCall ? [{ name, token }] : [];
  });
}

/** The calls whose result may differ from one run to the next. `macros` names the macros of which that holds. */
export function unsteadyCalls(tokens: readonly Token[], macros: ReadonlySet<string>): { name: string; token: Token }[] {
  return callsIn(tokens).filter(({ name }) => [clockFunctions, volatileFunctions, macros].some((set) => set.has(name)));
}
