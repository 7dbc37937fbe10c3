import type { ViewWork } from '../../api.ts';
import { identifier } from '../../sql/quote.ts';
import type { Core } from '../core.ts';
import type { Sinks } from '../live/sinks.ts';
import type { Uncounted } from './meters.ts';
import { partsOf, processorMs } from './parts.ts';
import type { Sample } from './sample.ts';

interface Mark {
  at: number;
  cpuMs: number;
  views: ReadonlyMap<string, ViewWork>;
}

/** Finds what each part of a project has done since the last time. */
export class Survey {
  readonly #core: Core;
  readonly #sinks: Sinks;
  #last: Mark;

  /** What was done before this is in no sample. */
  constructor(core: Core, sinks: Sinks) {
    this.#core = core;
    this.#sinks = sinks;
    this.#last = this.#mark();
    core.meters.take();
    core.meters.takeUncounted();
  }

  async take(): Promise<Sample> {
    const { meters } = this.#core;
    for (const rows of meters.takeUncounted()) meters.add(rows.input, { late: await this.#countLate(rows) });
    const [before, now] = [this.#last, this.#mark()];
    this.#last = now;
    const done = { tallies: meters.take(), viewsBefore: before.views, cpuMs: now.cpuMs - before.cpuMs };
    const parts = partsOf(this.#core, this.#sinks, done);
    return { from: before.at, to: now.at, parts: new Map(parts.map((part) => [`${part.kind} ${part.name}`, part])) };
  }

  #mark(): Mark {
    const { blueprint, views, clock } = this.#core;
    const ids = blueprint.project.views.map(({ name }) => name.toLowerCase());
    return {
      at: clock.now(),
      cpuMs: processorMs(),
      views: new Map(ids.map((id) => [id, { ...views.graph.workOf(id) }])),
    };
  }

  #countLate({ input: id, from, to, watermark }: Uncounted): Promise<number> {
    const { journal, views } = this.#core;
    if (!journal.inputs.has(id)) return Promise.resolve(0);
    return views.read([id], async (_snapshot, connection) => {
      const input = journal.inputs.get(id);
      if (!input?.plan.spec.watermark) return 0;
      const time = `epoch_us(${identifier(input.plan.spec.watermark.column)})`;
      const counting = `SELECT count(*)::DOUBLE AS late FROM (${input.rows({ from, to })}) WHERE ${time} < ${watermark * 1000}`;
      return (await connection.row<{ late: number }>(counting)).late;
    });
  }
}
