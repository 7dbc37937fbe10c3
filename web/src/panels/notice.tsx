import type { ReactNode } from 'react';
import type { Panel } from '../../../src/dashboards/model.ts';
import type { ControlState } from '../controls/state.ts';
import type { Feed } from '../live/feed.ts';
import { useStore } from '../live/hooks.ts';
import { Failed } from './boundary.tsx';

interface Props {
  feed: Feed;
  /** The parameters that have no value. */
  missing: string[];
  state: ControlState;
  /** The dashboard's panels, one of which may set them. */
  panels: Panel[];
}

/** Says why a panel shows no rows. */
export function Notice({ feed, missing, state, panels }: Props): ReactNode {
  const status = useStore(feed, (now) => now.status);
  const failure = useStore(feed, (now) => now.failure);
  if (failure) return <Failed failure={failure} />;
  if (status === 'loading') return <Loading />;
  if (status !== 'waiting' && status !== 'empty') return null;
  return (
    <p className="notice">
      <span>{status === 'empty' ? whyEmpty(feed) : whatToDo(missing, state, panels)}</span>
    </p>
  );
}

export function Loading(): ReactNode {
  return (
    <p className="notice loading">
      <span>Loading…</span>
    </p>
  );
}

function whyEmpty({ request }: Feed): string {
  const { search, where, parameters, range } = request ?? {};
  const ranged = range?.lastMs !== undefined || range?.since !== undefined;
  if (search || Object.keys({ ...where, ...parameters }).length > 0)
    return `No rows match${ranged ? ' in this range' : ''}`;
  return ranged ? 'No rows in this range' : 'No rows yet';
}

function whatToDo(missing: string[], { controls }: ControlState, panels: Panel[]): string {
  const isMissing = (name: string): boolean => missing.some((other) => other.toLowerCase() === name.toLowerCase());
  const needed = controls.filter(({ name }) => isMissing(name));
  const labels = (needed.length > 0 ? needed.map(({ label }) => label) : missing).join(' and ');
  const map = panels.find((panel) => panel.type === 'map' && panel.pick && isMissing(panel.pick.lat));
  if (map) return `Click a place in “${map.title}”`;
  const setter = panels.find(({ click }) => Object.keys(click).some(isMissing));
  return setter ? `Click in “${setter.title}” to set ${labels}` : `Set ${labels} above`;
}
