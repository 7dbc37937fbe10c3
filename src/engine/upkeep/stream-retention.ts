// Drops a stream's old rows. The windows over them are frozen in the same commit, so each is whole or untouched.
import { metricsId, rejectsId } from '../../plan/inputs.ts';
import { windowsHolding } from '../../plan/windows.ts';
import { identifier, literal, timestampLiteral } from '../../sql/quote.ts';
import type { FrozenEntry, HistoryFile, InputEntry } from '../../storage/manifest.ts';
import type { Core } from '../core.ts';
import type { Input } from '../ingest/input.ts';
import { finite } from '../ingest/journal.ts';
import { axisOf } from '../live/feed-shape.ts';
import { writeFrozen } from '../views/frozen.ts';
import { withDiff } from '../views/node.ts';
import { ScopeNode } from '../views/scope-node.ts';
import type { Snapshot } from '../views/snapshot.ts';
import type { View } from '../views/view.ts';
import { markErased, removeRows } from './rewrite.ts';

/** A frozen file with fewer rows is written again together with the next windows. */
const fullRows = 100_000;

export async function expireStream(core: Core, input: Input, deliveredThrough: (id: string) => number): Promise<void> {
  const { journal, ingest, views, clock } = core;
  const { id, spec } = input.plan;
  const cutoff = clock.now() - (spec.retentionMs as number);
  const timeCutoff = input.watermark.scale(cutoff);
  const mayHold = ({ arrived, time }: HistoryFile): boolean => arrived[0] <= cutoff && (!time || time[0] <= timeCutoff);
  if (id !== metricsId) {
    await expireReasons(core, id, cutoff);
    await expireRejects(core, spec.name, cutoff);
  }
  if (!input.entry.files.some(mayHold) && !(input.hot && input.hot.since <= cutoff + 1000)) return;

  const readers = [...views.graph.views.values()]
    .filter(({ plan }) => plan.inputs.includes(id))
    .map(({ plan }) => plan.id);
  const drop = async (snapshot: Snapshot): Promise<void> => {
    const all = readers.map((reader) => snapshot.view(reader) as View);
    const freezing = all.filter(
      ({ plan }) => plan.shape.expiry?.effect === 'windows' && plan.shape.expiry.stream === id,
    );
    // A view that has failed could not be frozen, and needs the rows once it is mended.
    if (freezing.some(({ plan }) => views.graph.errorOf(plan.id))) return;
    const inOrder = [input.plan, ...all.map(({ plan }) => plan)].filter(
      ({ shape }) => shape.expiry && !shape.window && axisOf(shape).axis !== 'none',
    );
    const delivered = Math.min(Number.MAX_SAFE_INTEGER, ...inOrder.map((plan) => deliveredThrough(plan.id)));
    let before = timeCutoff + 1;
    for (const view of freezing)
      before = Math.min(before, await firstOpenStart(core, view, snapshot.watermark(view.plan.id)));
    if (delivered < 0 || before === -Infinity) return;

    const time = spec.watermark ? `epoch_us(${identifier(spec.watermark.column)})` : 'NULL::BIGINT';
    const old = `_arrived <= ${timestampLiteral(cutoff)} AND coalesce(${time} < ${before * 1000}, true) AND _seq <= ${delivered}`;
    const dropped = `FROM (${input.rows()}) WHERE ${old}`;
    const { lastSeq, lastTime } = await journal.connection.row<{ lastSeq: number | null; lastTime: number | null }>(
      `SELECT max(_seq)::DOUBLE AS "lastSeq", floor(max(${time}) / 1000) AS "lastTime" ${dropped}`,
    );
    if (lastSeq === null) return;
    const frozen = new Map<View, FrozenEntry>();
    await journal.commit(async (draft) => {
      for (const view of lastTime === null ? [] : freezing) {
        frozen.set(view, await freeze(core, view, lastTime as number));
        draft.frozen[view.plan.id] = frozen.get(view) as FrozenEntry;
      }
      await removeRows(journal, draft, input, old, mayHold);
      const entry = draft.inputs[id] as InputEntry;
      draft.inputs[id] = {
        ...entry,
        drops: entry.drops + 1,
        droppedThrough: Math.max(entry.droppedThrough ?? 0, lastSeq),
        frozenBefore: finite(
          Math.max(entry.frozenBefore ?? -Infinity, ...[...frozen.values()].map(({ through }) => through)),
        ),
      };
    });
    for (const view of all) {
      await views.graph.attempt(view, async () => {
        const { through } = frozen.get(view) ?? {};
        if (through !== undefined) view.memory.frozenThrough = through;
        if (through !== undefined) for (const node of view.nodes) await node.freeze?.(through);
        if (view.plan.sources.includes(id))
          await view.absorb(id, { rows: withDiff(dropped, -1), onlyAdds: false, expiry: true });
        view.memory.drops[id] = input.entry.drops;
      });
    }
  };
  await ingest.between(() => views.current(readers, drop));
}

function sessionNodeOf({ nodes, plan }: View): ScopeNode | undefined {
  const node = nodes[plan.stages.findIndex((stage) => stage.kind === 'scope' && stage.time?.kind === 'session')];
  return node instanceof ScopeNode ? node : undefined;
}

/** A bound of the windows that hold a time, or that time if none does. */
async function boundAt({ journal }: Core, { plan }: View, bound: string, time: number): Promise<number> {
  const { shape } = journal.input(plan.shape.expiry?.stream ?? '').plan;
  const spec = plan.shape.window?.spec as NonNullable<typeof plan.shape.window>['spec'];
  const windows = windowsHolding(spec, shape.types[shape.time?.field ?? ''] as string, `(SELECT ${time}::BIGINT)`);
  return (
    (await journal.connection.row<{ ms: number | null }>(`SELECT ${bound}::DOUBLE AS ms FROM (${windows})`)).ms ?? time
  );
}

/** Rows before this lie in closed windows only. */
async function firstOpenStart(core: Core, view: View, watermark: number): Promise<number> {
  if (!Number.isFinite(watermark)) return -Infinity;
  const start = await (sessionNodeOf(view)?.firstUnfinished(watermark) ??
    boundAt(core, view, 'min(start_ms)', watermark));
  return Math.min(start, watermark);
}

/** Stores the view's windows up to the last that holds `lastTime`. */
async function freeze(core: Core, view: View, lastTime: number): Promise<FrozenEntry> {
  const { store, connection } = core.journal;
  const { plan, memory, result } = view;
  const stored = store.manifest.frozen[plan.id];
  const earlier = stored?.meaning === plan.meaning ? stored : undefined;
  const end = await (sessionNodeOf(view)?.lastStarted(lastTime) ?? boundAt(core, view, 'max(end_ms)', lastTime));
  const through = Math.max(end, lastTime, earlier?.through ?? -Infinity);
  if (earlier?.through === through) return earlier;
  const { expiredThrough } = memory;
  const kept = (earlier?.files ?? []).filter(
    (file) => file.rows >= fullRows && file.through > (expiredThrough ?? -Infinity),
  );
  const at = plan.shape.window?.fields.at;
  const rows = result.rows(`${at} > ${kept.at(-1)?.through ?? Number.MIN_SAFE_INTEGER} AND ${at} <= ${through}`);
  return {
    meaning: plan.meaning,
    through,
    expiredThrough,
    files: [...kept, ...(await writeFrozen(connection, store, plan, rows, through))],
  };
}

/** The answers that are kept for idempotency keys quote rejects, also those that a retry has since taken. */
async function expireReasons({ journal, ingest }: Core, input: string, through: number): Promise<void> {
  if (!journal.keys.hasReasons({ input, through })) return;
  await ingest.between(() => journal.commit(async () => journal.keys.forgetReasons({ input, through })));
}

async function expireRejects({ journal, ingest, views }: Core, stream: string, cutoff: number): Promise<void> {
  const rejects = journal.input(rejectsId);
  const mayHold = ({ arrived }: HistoryFile): boolean => arrived[0] <= cutoff;
  if (!rejects.entry.files.some(mayHold) && !(rejects.hot && rejects.hot.since <= cutoff + 1000)) return;
  const old = `lower(stream) = ${literal(stream.toLowerCase())} AND _arrived <= ${timestampLiteral(cutoff)}`;
  await ingest.between(async () => {
    if ((await journal.connection.rows(`FROM (${rejects.rows()}) WHERE ${old} LIMIT 1`)).length === 0) return;
    await views.exclusive(async () => {
      await journal.commit(async (draft) => {
        await removeRows(journal, draft, rejects, old, mayHold);
        markErased(draft, rejectsId);
      });
      await views.install(views.graph.catalog, true);
    });
  });
}
