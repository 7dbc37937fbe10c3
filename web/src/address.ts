import { Store } from './live/store.ts';

/** The URL's query string, which holds the page that is open and the values of its controls. */
export class Address extends Store<URLSearchParams> {
  constructor() {
    super(new URLSearchParams(location.search));
    addEventListener('popstate', () => this.set(new URLSearchParams(location.search)));
  }

  /** Goes to a query string, such as `?page=sql`. With `replace`, the browser's Back skips the one that it leaves. */
  open(search: string, replace = false): void {
    const next = new URLSearchParams(search);
    if (String(next) === String(this.get())) return;
    // These are allowed in a query string, and a range of times is easier to read with them.
    const readable = String(next).replace(/%3A|%2F/g, decodeURIComponent);
    history[replace ? 'replaceState' : 'pushState'](null, '', location.pathname + (readable && `?${readable}`));
    this.set(next);
  }

  /** Sets some keys, and removes those that are undefined. */
  change(changes: Record<string, string | undefined>, replace = false): void {
    const next = new URLSearchParams(this.get());
    for (const [key, value] of Object.entries(changes)) {
      if (value === undefined) next.delete(key);
      else next.set(key, value);
    }
    this.open(String(next), replace);
  }
}
