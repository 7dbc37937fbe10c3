import type { Clock } from '../clock.ts';
import type { Logger } from '../log.ts';
import type { RelationPlan } from '../plan/catalog.ts';
import type { Moment } from '../plan/query.ts';
import type { Database } from '../sql/database.ts';
import type { Blueprint } from './blueprint.ts';
import type { Decoders } from './ingest/decoders.ts';
import type { Ingest } from './ingest/ingest.ts';
import type { Journal } from './ingest/journal.ts';
import type { Pulse } from './live/pulse.ts';
import type { Meters } from './metrics/meters.ts';
import type { HeldPages } from './paging/held-pages.ts';
import type { Views } from './views/views.ts';
import { watermarkOf } from './views/watermarks.ts';

/** The parts of an open project. Whoever needs both lanes enters that of `ingest` first, then that of `views`. */
export interface Core {
  /** An edit replaces it. */
  blueprint: Blueprint;
  database: Database;
  journal: Journal;
  decoders: Decoders;
  ingest: Ingest;
  views: Views;
  pulse: Pulse;
  meters: Meters;
  heldPages: HeldPages;
  mirrorsTakePushes: boolean;
  clock: Clock;
  log: Logger;
}

export function momentOf({ blueprint, journal, clock }: Core): Moment {
  const ofInput = (id: string): number | undefined => journal.inputs.get(id)?.watermark.value;
  return {
    now: clock.now(),
    watermarkOf: (relation: RelationPlan) => watermarkOf(blueprint.catalog, relation, ofInput),
  };
}
