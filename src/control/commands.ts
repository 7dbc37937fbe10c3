import type { Freshet, Result } from '../api.ts';
import type { Batch, Receipt } from '../formats/batch.ts';
import type { RowSchema } from '../formats/schema.ts';

/** What a command may ask of the owner of a data directory, which is this process or another. */
export interface Commands extends Pick<Freshet, 'verify' | 'rebuild' | 'delete' | 'retry' | 'snapshot'> {
  query(sql: string, parameters: Record<string, string>): Promise<Pick<Result, 'columns' | 'json'>>;
  schemaOf(name: string): Promise<RowSchema>;
  push(name: string, batch: Batch): Promise<Receipt>;
}

/** One of the commands, as plain JSON but for the bytes of a batch. */
export interface Call {
  method: keyof Commands;
  args: unknown[];
  bytes?: Uint8Array;
}

/** Commands that are carried out by `send`. */
export function commandsOver(send: (call: Call) => Promise<unknown>): Commands {
  const call = <Answer>(method: Call['method'], args: unknown[], bytes?: Uint8Array): Promise<Answer> =>
    send({ method, args, bytes }) as Promise<Answer>;
  return {
    query: (sql, parameters) => call('query', [sql, parameters]),
    schemaOf: (name) => call('schemaOf', [name]),
    push: (name, { bytes, ...batch }) => call('push', [name, batch], bytes),
    delete: (name, where) => call('delete', [name, where]),
    retry: (name) => call('retry', [name]),
    snapshot: () => call('snapshot', []),
    verify: () => call('verify', []),
    rebuild: () => call('rebuild', []),
  };
}

/** `abandoned` stops a query. The other commands change data, and run to their end. */
export async function perform(
  freshet: Freshet,
  { method, args, bytes = new Uint8Array() }: Call,
  abandoned?: AbortSignal,
): Promise<unknown> {
  const subject = args[0] as string;
  switch (method) {
    case 'query': {
      const parameters = args[1] as Record<string, string>;
      const { columns, json } = await freshet.query(subject, { parameters, signal: abandoned });
      return { columns, json };
    }
    case 'schemaOf':
      return freshet.schemaOf(subject);
    case 'push':
      return freshet.push(subject, { ...(args[1] as Batch), bytes });
    case 'delete':
      return freshet.delete(subject, args[1] as string);
    case 'retry':
      return freshet.retry(subject);
    case 'snapshot':
      return freshet.snapshot();
    case 'verify':
      return freshet.verify();
    case 'rebuild':
      return freshet.rebuild();
  }
}
