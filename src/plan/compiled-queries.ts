import { LRUCache } from 'lru-cache';
import { timestampLiteral } from '../sql/quote.ts';
import { type CompiledQuery, compileQuery, type Moment, type QueryContext } from './query.ts';
import type { Callable } from './query-calls.ts';

const instants = /TIMESTAMPTZ '(\d{4}-[\d-]+T[\d:.]+Z)'/g;

/** An instant that no query holds by itself. */
const standIn = (index: number): number => Date.parse('1777-03-04T05:06:07.000Z') + index;

/**
 * Compiling a named query costs about as much as running it. Unless it reads the clock, picks a stream's files or
 * sizes a window by the range, it is compiled once for all ranges of time.
 */
export class CompiledQueries {
  readonly #context: QueryContext;
  readonly #templates = new LRUCache<string, CompiledQuery | false>({ max: 1000 });

  constructor(context: QueryContext) {
    this.#context = context;
  }

  async get(query: Callable, parameters: ReadonlyMap<string, string>, moment: Moment): Promise<CompiledQuery> {
    const values = new Map<string, string>();
    const general = new Map(
      [...parameters].map(([name, sql]) => [
        name,
        // Users' text is a bare literal, and must stay as it is.
        sql.startsWith('(TIMESTAMPTZ ')
          ? sql.replace(instants, (_, value) => {
              const ms = standIn(values.size);
              values.set(new Date(ms).toISOString(), value);
              return timestampLiteral(ms);
            })
          : sql,
      ]),
    );
    const key = JSON.stringify([query.name, ...general]);
    let template = this.#templates.get(key);
    if (template === undefined) {
      const holdsStandIn = (sql: string): boolean => values.keys().some((text) => sql.includes(text));
      const compiled = await compileQuery(query.node, general, moment, this.#context).catch((error: unknown) =>
        // The fault may be the stand-ins' own.
        values.size > 0 ? undefined : Promise.reject(error),
      );
      const reusable =
        compiled && isTimeless(compiled) && ![...parameters.values(), ...compiled.evaluated].some(holdsStandIn);
      template = reusable ? compiled : false;
      this.#templates.set(key, template);
      if (compiled && values.size === 0) return compiled;
    }
    if (!template) return compileQuery(query.node, parameters, moment, this.#context);
    const sql = [...values].reduce((text, [from, to]) => text.replaceAll(`'${from}'`, `'${to}'`), template.sql);
    return { ...template, sql };
  }
}

function isTimeless({ usesClock, watermarks, references }: CompiledQuery): boolean {
  return !usesClock && watermarks.length === 0 && references.every(({ time }) => !time);
}
