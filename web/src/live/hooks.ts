import { useEffect, useMemo, useSyncExternalStore } from 'react';
import type { Connection, Request } from './connection.ts';
import { Feed } from './feed.ts';
import type { Store } from './store.ts';

/** Renders again only when the part that `select` picks has changed. */
export function useStore<T, Part>(store: Store<T>, select: (value: T) => Part): Part {
  return useSyncExternalStore(store.listen, () => select(store.get()));
}

/** Subscribes for as long as the component is on the page. */
export function useFeed(connection: Connection, request: Request): Feed {
  const feed = useMemo(() => new Feed(request.order), [request]);
  useEffect(() => connection.subscribe(request, feed), [connection, request, feed]);
  return feed;
}
