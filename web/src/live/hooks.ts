import { useEffect, useMemo, useState, useSyncExternalStore } from 'react';
import type { RelationInfo } from '../../../src/api.ts';
import { usePage } from '../page.ts';
import type { Request, Row } from './connection.ts';
import { Feed } from './feed.ts';
import type { Store } from './store.ts';

/** Renders again only when the part that `select` picks has changed. */
export function useStore<T, Part>(store: Store<T>, select: (value: T) => Part): Part {
  return useSyncExternalStore(store.listen, () => select(store.get()));
}

/**
 * Subscribes while `active` and the tab is visible, and again whenever the request's content changes. The feed is the
 * same throughout. Without a request, it waits.
 */
export function useFeed(request: Request | undefined, active = true): Feed {
  const { connection, visible } = usePage();
  const [feed] = useState(() => new Feed());
  const seen = useStore(visible, Boolean) && active;
  const text = JSON.stringify(request);
  useEffect(() => {
    if (!seen) return;
    if (text === undefined) return feed.wait();
    const asked: Request = JSON.parse(text);
    return connection.subscribe(asked, feed.receiver(asked));
  }, [connection, feed, seen, text]);
  return feed;
}

/** A feed's sorted rows, as of the last frame. */
export function useRows(feed: Feed): Row[] {
  const version = useStore(feed, (state) => state.version);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the version stands for the rows
  return useMemo(() => feed.rows(), [feed, version]);
}

/** A relation as the last poll described it. One that the project does not list has only its name. */
export function useRelation(name: string): RelationInfo {
  const listed = useStore(usePage().project, ({ info }) =>
    info?.relations.find((relation) => relation.name.toLowerCase() === name.toLowerCase()),
  );
  return useMemo(
    () => listed ?? { name, kind: 'view', columns: [], key: [], appendOnly: false, reads: [] },
    [listed, name],
  );
}
