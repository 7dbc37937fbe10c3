import { digest } from '../digest.ts';
import { isCompressed, withContent } from './content.ts';
import { emptyFingerprint, holds, seemsToHold } from './fingerprint.ts';
import { type Entry, type Ledger, nameBeforeRotation, namesOf, stemsOf, withEntry } from './ledger.ts';
import { type Listed, lookAtAll, type Pattern } from './listing.ts';

/** Up to this size a changed file is checked whole, which catches an edit in its middle. */
const cheapToCheck = 1 << 16;

/** Keeps the ledger's entries matched with the files on disk, as they are renamed, truncated and deleted. */
export class Tracker {
  entries: Entry[];
  /** The files to read, by path. */
  files = new Map<string, Listed>();
  /** Paths outside the pattern where rotation put lines. A `suspect` is read only if it continues an entry. */
  readonly strays = new Map<string, 'unread' | 'suspect'>();
  readonly #pattern: Pattern;
  /** The stamp with which each entry's file was last found to hold the entry's bytes. */
  readonly #checked = new Map<string, string>();
  /** A pattern that was edited is `fresh`, so that the files of the old one are not looked for. */
  #state: 'fresh' | 'resumed' | 'running';

  constructor(pattern: Pattern, stored: unknown) {
    const ledger = stored as Partial<Ledger> | null | undefined;
    this.#pattern = pattern;
    this.entries = ledger?.entries ?? [];
    this.#state = ledger?.pattern === digest(pattern.text) ? 'resumed' : 'fresh';
  }

  get ledger(): Ledger {
    return { pattern: digest(this.#pattern.text), entries: this.entries };
  }

  entryOf(file: Listed): Entry | undefined {
    return this.entries.find(({ id, gone }) => !gone && id === file.id);
  }

  fileOf(entry: Entry): Listed | undefined {
    for (const file of this.files.values()) if (file.id === entry.id) return file;
    return undefined;
  }

  /** Entries are never changed in place, since positions in flight share them. */
  replace(old: Entry | undefined, entry: Entry): Entry {
    this.entries = old ? this.entries.map((kept) => (kept === old ? entry : kept)) : withEntry(this.entries, entry);
    return entry;
  }

  /** The entry that `file` gets when it starts afresh, or takes over from `from`. */
  adopt(file: Listed, from?: Entry): Entry {
    const names = namesOf(this.#pattern.local(file.path));
    const { offset, sum, head, tail } = from ?? emptyFingerprint;
    const entry: Entry = { id: file.id, ...names, modified: file.modified, offset, sum, head, tail };
    if (from?.framing !== undefined) entry.framing = from.framing;
    if (isCompressed(file.path)) entry.gzip = true;
    if (from ? from.rotated || from.name !== names.name : this.strays.has(file.path)) entry.rotated = true;
    return entry;
  }

  dismiss(stray: Listed): void {
    this.strays.delete(stray.path);
    this.files.delete(stray.path);
  }

  /** Looks again at the `written` paths or, without them, at everything. */
  async refresh(written?: Set<string>): Promise<void> {
    const matches = written ? [] : await this.#pattern.matches();
    for (const path of matches) this.strays.delete(path);
    const found = await lookAtAll(written ?? new Set([...matches, ...this.strays.keys()]));
    if (written) for (const path of written) this.files.delete(path);
    else this.files = new Map();
    for (const file of found) this.files.set(file.path, file);
    for (const path of this.strays.keys()) if (!this.files.has(path)) this.strays.delete(path);

    const live = this.entries.filter(({ gone }) => !gone);
    let lost = await this.#reconcile(live);
    if (written && lost.length > 0) return this.refresh();
    if (this.#state === 'resumed' || (this.#state === 'running' && lost.length > 0)) {
      await this.#searchNeighbours(lost, this.#state === 'resumed' ? live : lost);
      lost = await this.#reconcile(lost);
    }
    this.#state = 'running';
    const present = new Set([...this.files.values()].map(({ id }) => id));
    for (const entry of lost) {
      this.entries = this.entries.filter((kept) => kept !== entry);
      this.#checked.delete(entry.id);
      // A copy that changes is judged afresh: it may be a different file that began with the same lines.
      if (entry.offset === 0 || (entry.copy && present.has(entry.id))) continue;
      this.entries.push({ ...entry, gone: present.has(entry.id) ? 'truncated' : 'deleted' });
    }
  }

  /** Follows renames, and returns the entries whose bytes are not in their files. */
  async #reconcile(entries: Entry[]): Promise<Entry[]> {
    const byId = new Map([...this.files.values()].map((file) => [file.id, file]));
    const lost: Entry[] = [];
    for (const entry of entries) {
      const file = byId.get(entry.id);
      const seen = file && `${file.stamp} ${file.path}`;
      if (seen && this.#checked.get(entry.id) === seen) continue;
      if (!file || !seen || !(await this.#stillHolds(file, entry))) {
        lost.push(entry);
        continue;
      }
      this.#checked.set(entry.id, seen);
      const names = namesOf(this.#pattern.local(file.path));
      if (names.name !== entry.name) this.replace(entry, { ...entry, ...names, rotated: true });
    }
    return lost;
  }

  async #stillHolds(file: Listed, entry: Entry): Promise<boolean> {
    if (entry.finished === file.stamp) return true;
    if (entry.copy) return false;
    const appended = !entry.gzip && file.size > entry.offset && entry.offset > cheapToCheck;
    const verdict = withContent(file, (content) => (appended ? seemsToHold : holds)(content, entry));
    // A file that cannot be opened just now keeps its entry. Reading it will show why.
    return (await verdict.catch(() => true)) ?? true;
  }

  /** Rotation may have moved unread lines to a name that the pattern does not match, even whole files of them. */
  async #searchNeighbours(lost: Entry[], rotating: Entry[]): Promise<void> {
    const original = namesOf(this.#pattern.local(this.#pattern.literal)).name;
    for (const file of await this.#pattern.neighbours(this.files.keys())) {
      if (this.files.has(file.path) && !this.strays.has(file.path)) continue;
      const local = this.#pattern.local(file.path);
      const stems = stemsOf(local);
      // A dated name may be an export that merely lies beside the file, unless the file has been rotated.
      const rotated = lost.some(({ stem }) => stems.includes(stem));
      const before = nameBeforeRotation(local, rotated);
      const unread = rotating.some(
        ({ name, stem, modified }) =>
          file.modified > modified && (before === name || (before === original && stems.includes(stem))),
      );
      if (!unread && !rotated && !lost.some(({ id }) => id === file.id)) continue;
      this.strays.set(file.path, unread ? 'unread' : 'suspect');
      this.files.set(file.path, file);
    }
  }
}
