import { Store } from './live/store.ts';

export type ThemeChoice = 'light' | 'dark' | 'system';

const storageKey = 'freshet.theme';

/** Whether the page is light or dark. By the time that a listener hears, the CSS variables have their new values. */
export class Theme extends Store<'light' | 'dark'> {
  readonly choice = new Store<ThemeChoice>(recall());
  readonly #system = matchMedia('(prefers-color-scheme: dark)');

  constructor() {
    super('light');
    this.#system.addEventListener('change', () => this.#apply());
    this.#apply();
  }

  choose(choice: ThemeChoice): void {
    this.choice.set(choice);
    this.#apply();
    try {
      localStorage.setItem(storageKey, choice);
    } catch {
      // Where storage is blocked, the choice lasts until the page closes.
    }
  }

  /** The value of a variable of theme.css, such as `--series-0`. */
  color(variable: string): string {
    return getComputedStyle(document.documentElement).getPropertyValue(variable);
  }

  #apply(): void {
    const choice = this.choice.get();
    const scheme = choice === 'system' ? (this.#system.matches ? 'dark' : 'light') : choice;
    document.documentElement.dataset.theme = scheme;
    this.set(scheme);
  }
}

function recall(): ThemeChoice {
  try {
    const stored = localStorage.getItem(storageKey);
    return stored === 'light' || stored === 'dark' ? stored : 'system';
  } catch {
    return 'system';
  }
}
