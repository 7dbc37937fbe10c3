import { Store } from './live/store.ts';

type Scheme = 'light' | 'dark';

const storageKey = 'freshet.theme';

/** Whether the page is light or dark. By the time that a listener hears, the CSS variables have their new values. */
export class Theme extends Store<Scheme> {
  #choice = recall();
  readonly #system = matchMedia('(prefers-color-scheme: dark)');

  constructor() {
    super('light');
    this.#system.addEventListener('change', () => this.#apply());
    this.#apply();
  }

  /** To choose the system's own scheme is to follow the system again. */
  choose(scheme: Scheme): void {
    this.#choice = this.#system.matches === (scheme === 'dark') ? undefined : scheme;
    this.#apply();
    try {
      localStorage.setItem(storageKey, this.#choice ?? '');
    } catch {
      // Where storage is blocked, the choice lasts until the page closes.
    }
  }

  /** The value of a variable of theme.css, such as `--series-0`. */
  color(variable: string): string {
    return getComputedStyle(document.documentElement).getPropertyValue(variable);
  }

  #apply(): void {
    const scheme = this.#choice ?? (this.#system.matches ? 'dark' : 'light');
    document.documentElement.dataset.theme = scheme;
    this.set(scheme);
  }
}

function recall(): Scheme | undefined {
  try {
    const stored = localStorage.getItem(storageKey);
    return stored === 'light' || stored === 'dark' ? stored : undefined;
  } catch {
    return undefined;
  }
}
