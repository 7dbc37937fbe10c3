import { systemClock } from '../../clock.ts';
import type { FreshetError } from '../../error.ts';
import { pauseAfter } from '../pause.ts';
import type { Listed } from './listing.ts';

/** What came of looking into a file. */
export interface Visit {
  file: Listed;
  /** When the file last changed. */
  changed: number;
  /** Bytes on disk that are dealt with. */
  read: number;
  /** When to come back even if the file stays as it is. */
  again?: number;
  problem?: { error: FreshetError; until: number };
  /** The file turned out not to be the source's. */
  dismissed?: boolean;
  /** Visits in a row that had a problem. */
  failures: number;
}

/** Decides which files are worth opening. Its times are the system's, since those of files are. */
export class Visits {
  #visits = new Map<string, Visit>();

  isDue(file: Listed): boolean {
    const visit = this.#visits.get(file.id);
    const now = systemClock.now();
    if (!visit) return true;
    if (visit.problem && now < visit.problem.until) return false;
    return visit.file.stamp !== file.stamp || visit.file.path !== file.path || now >= (visit.again ?? Infinity);
  }

  begin(file: Listed): Visit {
    const last = this.#visits.get(file.id);
    const changed = last?.file.stamp === file.stamp ? last.changed : Math.min(file.modified, file.seen);
    const failures = last?.problem ? last.failures : 0;
    const visit = { file, changed, read: Math.min(last?.read ?? 0, file.size), failures };
    this.#visits.set(file.id, visit);
    return visit;
  }

  /** What is unreadable is tried again only once it has changed, and anything else after a pause. */
  fail(visit: Visit, error: FreshetError): void {
    visit.failures += 1;
    visit.problem = { error, until: systemClock.now() + pauseAfter(visit.failures) };
    visit.again = error.fault === 'failed' ? visit.problem.until : undefined;
  }

  /** Forgets the visits that `keep` refuses. */
  retain(keep: (visit: Visit) => boolean): void {
    for (const [id, visit] of this.#visits) if (!keep(visit)) this.#visits.delete(id);
  }

  get all(): Visit[] {
    return [...this.#visits.values()];
  }
}
