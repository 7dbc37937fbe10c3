import { FreshetError } from '../../error.ts';
import type { Receipt } from '../../formats/batch.ts';
import { retryBatches } from '../../formats/rejects.ts';
import { rejectsId } from '../../plan/inputs.ts';
import { literal } from '../../sql/quote.ts';
import type { Core } from '../core.ts';
import type { Input } from '../ingest/input.ts';
import { storeInFiles } from '../ingest/step.ts';
import { markErased, removeRows } from './rewrite.ts';

interface Reject {
  seq: number;
  raw: string;
  origin: string;
  reading: string;
}

const pageRows = 50_000;

const ofStream = (name: string): string => `lower(stream) = ${literal(name.toLowerCase())}`;

/** The rejects that a stream has now, oldest first. Not during a step. */
export async function* rejectPages({ journal }: Core, stream: string): AsyncGenerator<Reject[]> {
  const rejects = journal.input(rejectsId);
  const to = rejects.entry.through;
  for (let from = 0; from < to;) {
    const page = await journal.connection.rows<Reject>(
      `SELECT _seq::DOUBLE AS seq, raw, origin, _reading AS reading FROM (${rejects.rows({ from, to })})
       WHERE ${ofStream(stream)} ORDER BY _seq LIMIT ${pageRows}`,
    );
    if (page.length > 0) yield page;
    from = (page[pageRows - 1]?.seq ?? to) + 1;
  }
}

/** Reads a stream's rejects again. Each leaves the rejects in the commit that stores what became of it. */
export function retry(core: Core, input: Input): Promise<Receipt> {
  const { journal, ingest, views, clock } = core;
  const { id, name } = input.plan;
  const total: Receipt = { accepted: 0, rejected: 0, errors: [] };
  return ingest.between(async () => {
    for await (const page of rejectPages(core, name)) {
      const arrivals = retryBatches(page).map((batch) => ({ input: id, arrived: clock.now(), batch }));
      const retried = `${ofStream(name)} AND _seq BETWEEN ${page[0]?.seq} AND ${page.at(-1)?.seq}`;
      await ingest.withShares(arrivals, async ([share]) => {
        const outcomes = share?.admitted?.outcomes ?? [];
        const unreadable = outcomes.find((outcome) => outcome instanceof FreshetError);
        if (!share || unreadable)
          throw unreadable ?? new FreshetError('invalid', `the rejects of "${name}" still cannot be read`);
        await views.exclusive(async () => {
          await journal.commit(async (draft) => {
            await storeInFiles(journal, share, draft);
            const removed = await removeRows(journal, draft, journal.input(rejectsId), retried);
            const entry = draft.inputs[id] as Input['entry'];
            draft.inputs[id] = { ...entry, rejected: entry.rejected - removed };
            markErased(draft, rejectsId);
          });
          await views.install(views.graph.catalog, true);
        });
        for (const { accepted, rejected, errors } of outcomes as Receipt[]) {
          Object.assign(total, { accepted: total.accepted + accepted, rejected: total.rejected + rejected });
          total.errors = [...total.errors, ...errors].slice(0, 10);
        }
      });
    }
    return total;
  });
}
