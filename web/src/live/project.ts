import type { ProjectInfo } from '../../../src/api.ts';
import type { Dashboard } from '../../../src/dashboards/model.ts';
import type { Standing } from '../../../src/server/access/settings.ts';
import type { Sibling } from '../../../src/server/context.ts';
import { needsSignIn } from '../access/session.ts';
import { Store } from './store.ts';

type Info = ProjectInfo & Standing & { siblings?: Sibling[] };

export interface ProjectState {
  /** The last description that arrived. */
  info?: Info;
  /** An unchanged dashboard stays the same object. */
  dashboards: Dashboard[];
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

/** The project's description, polled while the tab can be seen, and its dashboards. */
export class Project extends Store<ProjectState> {
  readonly #api: URL;
  #samples: Sample[] = [];
  /** Of the dashboards on hand. */
  #revision: number | undefined;

  constructor(api: URL, visible: Store<boolean>) {
    super({ dashboards: [], rates: new Map() });
    this.#api = api;
    const repeat = async (): Promise<void> => {
      if (visible.get() || !this.get().info) await this.#poll();
      setTimeout(repeat, pollMs);
    };
    void repeat();
  }

  /** A server that has restarted may have other dashboards under the same revision. */
  doubtDashboards(): void {
    this.#revision = undefined;
  }

  async #poll(): Promise<void> {
    try {
      const info = await this.#fetch<Info>('project');
      const sample = { info, at: performance.now() };
      const dashboards =
        info.revision === this.#revision && info.role === this.get().info?.role
          ? this.get().dashboards
          : await this.#dashboards();
      this.#revision = info.revision;
      this.#samples = [...this.#samples, sample].slice(-samplesPerRate);
      this.set({ info, dashboards, rates: rates(this.#samples[0] ?? sample, sample) });
    } catch (error) {
      this.#samples = [];
      this.set({ ...this.get(), rates: new Map(), failure: (error as Error).message });
    }
  }

  async #dashboards(): Promise<Dashboard[]> {
    const { dashboards } = await this.#fetch<{ dashboards: Dashboard[] }>('dashboards');
    const known = new Map(this.get().dashboards.map((dashboard) => [JSON.stringify(dashboard), dashboard]));
    return dashboards.map((dashboard) => known.get(JSON.stringify(dashboard)) ?? dashboard);
  }

  async #fetch<Answer>(path: string): Promise<Answer> {
    const response = await fetch(new URL(path, this.#api), {
      cache: 'no-store',
      signal: AbortSignal.timeout(timeoutMs),
    });
    // The session has ended, as when its token is replaced. The page starts again, at the sign-in.
    if (response.status === 401 && (await needsSignIn())) location.reload();
    if (!response.ok) throw new Error(`The server answered with status ${response.status}.`);
    return response.json();
  }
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
