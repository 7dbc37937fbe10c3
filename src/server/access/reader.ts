// A project as a read token sees it: without the rejects, which hold raw input, and all that is made from them.
import type { FastifyRequest } from 'fastify';
import type { Freshet, ReadOptions, RelationInfo } from '../../api.ts';
import { withoutRelations } from '../../dashboards/without.ts';
import { FreshetError } from '../../error.ts';
import type { Context } from '../context.ts';
import { problemOf } from '../problem.ts';

type Reader = Pick<Freshet, 'describe' | 'dashboards' | 'read' | 'subscribe'>;

export type ReaderContext = Omit<Context, 'freshet'> & { freshet: Reader };

/** Each route that a read token may call takes the project from here. */
export function contextFor({ caller }: FastifyRequest, context: Context): ReaderContext {
  return caller.role === 'admin' ? context : { ...context, freshet: readerOf(context.freshet) };
}

function readerOf(freshet: Freshet): Reader {
  const hidden = (name: string): boolean => freshet.revealsRejects(name);
  const refusal = (name: string): FreshetError =>
    new FreshetError('forbidden', `a read token cannot read "${name}", which shows rejected rows`, {
      hint: 'Use the value of FRESHET_TOKEN.',
    });
  return {
    describe() {
      // Mistakes quote the project's files, with the options of its connectors.
      const { relations, sinks, mistakes: _mistakes, ...info } = freshet.describe();
      return {
        ...info,
        relations: relations.filter(({ name }) => !hidden(name)).map(withoutSourceError),
        sinks: sinks.filter(({ from }) => !hidden(from)),
      };
    },
    dashboards() {
      const { dashboards, outlines } = freshet.dashboards();
      return { dashboards: withoutRelations(dashboards, hidden), outlines };
    },
    // An edit may change what a name stands for, so it is checked again before anything is handed out.
    async read<Row>(name: string, options?: ReadOptions) {
      const check = (): void => {
        if (hidden(name)) throw refusal(name);
      };
      check();
      return freshet.read<Row>(name, options).finally(check);
    },
    async subscribe(name, options, listener) {
      if (hidden(name)) throw refusal(name);
      let refused = false;
      return freshet.subscribe(name, options, (event) => {
        if (refused) return undefined;
        refused = hidden(name);
        return listener(refused ? { event: 'error', json: JSON.stringify(problemOf(refusal(name))) } : event);
      });
    },
  };
}

/** It quotes the source's address, and the input that could not be read. */
function withoutSourceError(relation: RelationInfo): RelationInfo {
  if (!relation.source?.error) return relation;
  const error = 'The cause may quote raw input, so it is shown only to FRESHET_TOKEN and in the log.';
  return { ...relation, source: { ...relation.source, error } };
}
