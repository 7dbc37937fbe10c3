// Idempotency keys. A key is durable with its rows: in their log record, and after a commit in a file of the manifest.
import { readFile } from 'node:fs/promises';
import type { Receipt } from '../formats/batch.ts';
import { replaceFile } from './durable.ts';
import type { Store } from './store.ts';

/** Digests of a key with its input, and of the request that came with it. */
export interface Key {
  id: string;
  request: string;
}

export interface Answer extends Key {
  arrived: number;
  receipt: Receipt;
  /** The input that it is for. It is kept only with a receipt that has errors. */
  input?: string;
}

/** The answers of one input that arrived up to some time. */
interface Outdated {
  input: string;
  through: number;
}

/** Consecutive answers, as JSON lines by id. It has a path once it is written, and never changes then. */
interface Shelf {
  path?: string;
  lines: Map<string, string>;
  bytes: number;
  newest: number;
}

/** A commit writes the last shelf again, so its size bounds the work, however many keys are kept. */
const limits = { ageMs: 86_400_000, bytes: 32 << 20, shelfBytes: 256 << 10 };

type Line = [id: string, request: string, arrived: number, receipt: Receipt, input?: string];

function answerOf(line: string): Answer {
  const [id, request, arrived, receipt, input]: Line = JSON.parse(line);
  return { id, request, arrived, receipt, input };
}

export class Keys {
  readonly #store: Store;
  readonly #index = new Map<string, string>();
  #shelves: Shelf[] = [];

  constructor(store: Store) {
    this.#store = store;
  }

  async load(): Promise<void> {
    for (const path of this.#store.manifest.keys ?? []) {
      const lines = (await readFile(this.#store.path(path), 'utf8')).split('\n');
      const { arrived } = answerOf(lines.at(-1) as string);
      const shelf: Shelf = { path, lines: new Map(), bytes: 0, newest: 0 };
      for (const line of lines) {
        // Parsing each line would hold up the start.
        const id = line.slice('["'.length, line.indexOf('",'));
        place(shelf, { id, arrived }, line);
        this.#index.set(id, line);
      }
      this.#shelves.push(shelf);
    }
  }

  find(id: string, now: number): Answer | undefined {
    const line = this.#index.get(id);
    const answer = line === undefined ? undefined : answerOf(line);
    return answer && now - answer.arrived < limits.ageMs ? answer : undefined;
  }

  /** Takes answers whose keys are in the log. */
  add(answers: Answer[]): void {
    for (const answer of answers) this.#index.set(answer.id, shelve(this.#shelves, answer));
  }

  /** Whether `forgetReasons` would find any. */
  hasReasons({ input, through }: Outdated): boolean {
    const ending = endingOf(input);
    for (const { lines } of this.#shelves)
      for (const line of lines.values()) if (line.endsWith(ending)) return answerOf(line).arrived <= through;
    return false;
  }

  /** The reasons for rejects quote their values, which neither an erasure nor a retention may leave behind. */
  forgetReasons(only?: Outdated): void {
    const ending = endingOf(only?.input);
    const due = (line: string): boolean => line.endsWith(ending) && (!only || answerOf(line).arrived <= only.through);
    this.#shelves = this.#shelves.map((old) => {
      if (![...old.lines.values()].some(due)) return old;
      const shelf: Shelf = { lines: new Map(), bytes: 0, newest: 0 };
      for (const [id, before] of old.lines) {
        const answer = answerOf(before);
        const line = due(before) ? lineOf({ ...answer, receipt: { ...answer.receipt, errors: [] } }) : before;
        if (this.#index.get(id) === before) this.#index.set(id, line);
        place(shelf, answer, line);
      }
      return shelf;
    });
  }

  /** Writes the files for a commit that brings `more` answers. Nothing changes until `adopt`. */
  async draft(more: Answer[], now: number): Promise<{ paths: string[]; adopt(): void }> {
    const shelves = this.#shelves.map((shelf, index, all) =>
      index === all.length - 1 && more.length > 0 ? { ...shelf, lines: new Map(shelf.lines) } : shelf,
    );
    const added = more.map((answer) => [answer.id, shelve(shelves, answer)] as const);
    let bytes = shelves.reduce((sum, shelf) => sum + shelf.bytes, 0);
    const dropped: Shelf[] = [];
    for (let [oldest] = shelves; oldest; [oldest] = shelves) {
      if (bytes - oldest.bytes < limits.bytes && now - oldest.newest < limits.ageMs) break;
      dropped.push(...shelves.splice(0, 1));
      bytes -= oldest.bytes;
    }
    const written: Shelf[] = [];
    for (const shelf of shelves) written.push({ ...shelf, path: shelf.path ?? (await this.#write(shelf)) });
    return {
      paths: written.map(({ path }) => path as string),
      adopt: () => {
        this.#shelves = written;
        for (const [id, line] of added) this.#index.set(id, line);
        // A key that had expired may have been used again since.
        for (const { lines } of dropped)
          for (const [id, line] of lines) if (this.#index.get(id) === line) this.#index.delete(id);
      },
    };
  }

  async #write({ lines, newest }: Shelf): Promise<string> {
    const path = await this.#store.newKeysFile(Math.floor(newest));
    await replaceFile(this.#store.path(path), [...lines.values()].join('\n'));
    return path;
  }
}

function lineOf({ id, request, arrived, receipt, input = '' }: Answer): string {
  const line: Line = [id, request, arrived, receipt];
  return JSON.stringify(receipt.errors.length > 0 ? [...line, input] : line);
}

/** How the lines with errors end, of one input or of any. It finds them without parsing the others. */
function endingOf(input: string | undefined): string {
  return input === undefined ? '"]' : `},${JSON.stringify(input)}]`;
}

function place(shelf: Shelf, { id, arrived }: Pick<Answer, 'id' | 'arrived'>, line: string): void {
  shelf.lines.set(id, line);
  shelf.bytes += line.length;
  shelf.newest = Math.max(shelf.newest, arrived);
}

/** Adds an answer to the last shelf or a new one, and gives its line. */
function shelve(shelves: Shelf[], answer: Answer): string {
  let last = shelves.at(-1);
  // Only whole shelves are dropped, so one that fills slowly is closed early.
  const hourOf = (time: number): number => Math.floor(time / 3_600_000);
  if (!last || last.bytes >= limits.shelfBytes || hourOf(answer.arrived) > hourOf(last.newest)) {
    last = { lines: new Map(), bytes: 0, newest: 0 };
    shelves.push(last);
  }
  const line = lineOf(answer);
  last.path = undefined;
  place(last, answer, line);
  return line;
}
