import type { ProjectInfo } from '../../../src/api.ts';
import { Store } from './store.ts';

export interface ProjectState {
  /** The last description that arrived. */
  info?: ProjectInfo;
  /** Rows accepted per second, by stream. */
  rates: Map<string, number>;
  /** Why the last poll failed. */
  failure?: string;
}

interface Sample {
  at: number;
  info: ProjectInfo;
}

const pollMs = 1000;
const timeoutMs = 10_000;
const samplesPerRate = 6;

/** Polls the project's description for as long as the page is open. */
export function watchProject(url: URL, onRecovered: () => void): Store<ProjectState> {
  const store = new Store<ProjectState>({ rates: new Map() });
  let samples: Sample[] = [];

  async function poll(): Promise<void> {
    try {
      const response = await fetch(url, { cache: 'no-store', signal: AbortSignal.timeout(timeoutMs) });
      if (!response.ok) throw new Error(`The server answered with status ${response.status}.`);
      const sample = { info: await response.json(), at: performance.now() };
      samples = [...samples, sample].slice(-samplesPerRate);
      if (store.get().failure) onRecovered();
      store.set({ info: sample.info, rates: rates(samples[0] ?? sample, sample) });
    } catch (error) {
      samples = [];
      store.set({ info: store.get().info, rates: new Map(), failure: (error as Error).message });
    }
    setTimeout(poll, pollMs);
  }

  void poll();
  return store;
}

function rates(first: Sample, last: Sample): Map<string, number> {
  const perSecond = new Map<string, number>();
  for (const { name, counts } of last.info.relations) {
    const before = first.info.relations.find((relation) => relation.name === name)?.counts;
    if (counts && before && counts.accepted > before.accepted) {
      perSecond.set(name, ((counts.accepted - before.accepted) * 1000) / (last.at - first.at));
    }
  }
  return perSecond;
}
