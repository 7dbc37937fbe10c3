import type { Progress } from '../api.ts';
import { inputIdOf } from '../plan/inputs.ts';
import type { Core } from './core.ts';
import type { Input } from './ingest/input.ts';
import type { Sinks } from './live/sinks.ts';
import type { Sources } from './live/sources.ts';
import { asFreshetError } from './reads.ts';
import type { Upkeep } from './upkeep/upkeep.ts';

const progressMs = 100;

interface Run {
  sources: Sources;
  sinks: Sinks;
  upkeep: Upkeep;
  isClosing(): boolean;
  onProgress?(progress: Progress): void;
}

/** Reads the sources to their end, and brings every view and sink up to date. */
export async function runOnce(core: Core, { sources, sinks, upkeep, isClosing, onProgress }: Run): Promise<Progress> {
  const before = progressOf(core, { rows: 0, rejected: 0 });
  const timer = setInterval(() => onProgress?.(progressOf(core, before)), progressMs);
  try {
    upkeep.mode = 'loading';
    core.views.alone = true;
    await sinks.open(false);
    // What was read before a source failed is delivered all the same, but no window is closed early for it.
    const failure = await sources.start(true).then(() => undefined, asFreshetError);
    if (isClosing()) return progressOf(core, before);
    await core.views.refreshAll();
    await sinks.sync(!failure);
    await upkeep.settle();
    if (failure) throw failure;
    return progressOf(core, before);
  } finally {
    clearInterval(timer);
    core.views.alone = false;
  }
}

function progressOf({ blueprint, journal }: Core, before: Pick<Progress, 'rows' | 'rejected'>): Progress {
  const inputs = blueprint.project.inputs.map((input) => journal.input(inputIdOf(input)));
  const sum = (of: (input: Input) => number | undefined): number =>
    inputs.reduce((total, input) => total + (of(input) ?? 0), 0);
  return {
    rows: sum(({ entry }) => entry.accepted) - before.rows,
    rejected: sum(({ entry }) => entry.rejected) - before.rejected,
    bytesRead: sum(({ source }) => source?.bytesRead),
    bytesTotal: sum(({ source }) => source?.bytesTotal),
  };
}
