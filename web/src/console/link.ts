import type { Address } from '../address.ts';
import type { Editor } from './editor.ts';

/** Browsers limit how often a page may change its URL. */
const pauseMs = 400;
/** Proxies refuse a request line of 8 KB. */
const longestLink = 7000;

export function fitsInLink(sql: string): boolean {
  return String(new URLSearchParams({ sql })).length <= longestLink;
}

/** Keeps the editor's text and the URL's `sql` the same. Each query that was run is a step of the browser's Back. */
export class SqlLink {
  readonly #address: Address;
  readonly #editor: Editor;
  readonly #stops: (() => void)[];
  #linked: string;
  #timer: number | undefined;
  /** The history's present entry holds SQL that was never run or opened, so the next edit may take its place. */
  #draft = false;

  constructor(address: Address, editor: Editor) {
    [this.#address, this.#editor] = [address, editor];
    this.#linked = address.get().get('sql') ?? '';
    const later = (): void => {
      clearTimeout(this.#timer);
      this.#timer = window.setTimeout(() => this.#write(), pauseMs);
    };
    this.#stops = [editor.listen(later), address.listen(() => this.#read())];
    // A click on a link may follow.
    editor.element.addEventListener('focusout', () => this.#timer && this.#write());
  }

  /** Writes the text at once, as an entry that later edits leave alone. */
  keep(): void {
    this.#write();
    this.#draft = false;
  }

  close(): void {
    this.#settle();
    for (const stop of this.#stops) stop();
  }

  #settle(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #read(): void {
    const sql = this.#address.get().get('sql') ?? '';
    if (sql === this.#linked) return;
    [this.#linked, this.#draft] = [sql, false];
    this.#editor.replace(sql);
    this.#settle();
  }

  #write(): void {
    this.#settle();
    const sql = fitsInLink(this.#editor.get()) ? this.#editor.get() : '';
    if (sql === this.#linked || this.#address.get().get('page') !== 'sql') return;
    this.#linked = sql;
    this.#address.change({ sql: sql || undefined }, this.#draft);
    this.#draft = true;
  }
}
