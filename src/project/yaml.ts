import { type Document, isMap, isNode, isPair, isScalar, parseDocument, visit } from 'yaml';
import type { z } from 'zod';
import type { Diagnostic, Span } from './diagnostic.ts';
import type { SourceFile } from './files.ts';
import type { Mistakes } from './mistakes.ts';
import { suggest } from './suggest.ts';

export type Path = PropertyKey[];

/** A YAML file whose mistakes are reported at their place. */
export class YamlFile {
  /** Undefined if the file is not valid YAML. */
  readonly value: unknown;
  readonly #file: SourceFile;
  readonly #document: Document;
  readonly #mistakes: Mistakes;

  /** Numbers under one of `verbatimKeys` stay text, as they are written. */
  constructor(file: SourceFile, mistakes: Mistakes, verbatimKeys: string[] = []) {
    this.#file = file;
    this.#mistakes = mistakes;
    this.#document = parseDocument(file.source, { prettyErrors: false, merge: true });
    const [error] = [...this.#document.errors, ...this.#document.warnings];
    if (error) {
      const hint = syntaxHint(file.source, file.source.slice(error.pos[0], error.pos[1]));
      mistakes.add({ ...file, start: error.pos[0], end: error.pos[1] }, error.message, hint);
      return;
    }
    visit(this.#document, {
      Scalar(_, node, parents) {
        if (typeof node.value !== 'number') return;
        // An integer too long for a double stays text, as it is in results.
        const long = /^-?\d+$/.test(node.source ?? '') && !Number.isSafeInteger(node.value);
        if (long || parents.some((parent) => isPair(parent) && verbatimKeys.includes(String(parent.key))))
          node.value = node.source;
      },
    });
    try {
      this.value = this.#document.toJS();
    } catch (cause) {
      this.note([], (cause as Error).message, 'define each *alias before its use, with &alias');
    }
  }

  /** Where the value at `path` stands, or else the nearest value around it. */
  spanAt(path: Path): Span {
    const node = this.#document.getIn(path, true);
    if (isNode(node) && node.range) return { ...this.#file, start: node.range[0], end: node.range[1] };
    return path.length > 0 ? this.spanAt(path.slice(0, -1)) : { ...this.#file, start: 0, end: 0 };
  }

  note(path: Path, message: string, hint?: string): void {
    this.#mistakes.add(this.spanAt(path), message, hint);
  }

  /** Points at the last key of `path`, and not at its value. */
  noteKey(path: Path, message: string, hint?: string, severity?: Diagnostic['severity']): void {
    this.#mistakes.add(this.#keySpan(path.slice(0, -1), String(path.at(-1))), message, hint, severity);
  }

  has(path: Path): boolean {
    return this.#document.hasIn(path);
  }

  /** `value`, which stands at `path`, as `schema` reads it. */
  check<Schema extends z.ZodObject>(schema: Schema, value: unknown, path: Path): z.output<Schema> | undefined {
    // A finished issue no longer knows its schema, and so not the keys that were allowed.
    const allowed = new Map<string[], string[]>();
    const result = schema.safeParse(value, {
      reportInput: true,
      error(issue) {
        if (issue.code === 'unrecognized_keys') allowed.set(issue.keys, Object.keys((issue.inst as z.ZodObject).shape));
        return undefined;
      },
    });
    for (const issue of result.error?.issues.flatMap(narrowed) ?? []) {
      const at = [...path, ...issue.path];
      const key = at.findLast((part) => typeof part === 'string');
      if (issue.code === 'unrecognized_keys') {
        const known = allowed.get(issue.keys) ?? Object.keys(schema.shape);
        for (const unknown of issue.keys)
          this.noteKey([...at, unknown], `unknown key "${unknown}"`, suggest(unknown, known));
      } else if (issue.input === undefined && issue.code === 'invalid_type' && !this.has(at)) {
        this.note(at, `"${key}" is missing`, `add "${key}:" here`);
      } else if (issue.input === null && at.at(-1) === key && key !== undefined) {
        this.noteKey(at, `"${key}" has no value`, 'give it one, or remove the key');
      } else {
        const quoted = issue.code === 'invalid_type' && issue.expected === 'number' && isDigits(issue.input);
        const hint = quoted ? 'write the number without quotes' : issue.message.replace(/^Invalid \w+: /, '');
        this.note(at, `bad value for "${key ?? 'the file'}"`, hint);
      }
    }
    return result.data;
  }

  /** Checks `value`, and keeps the keys that are right, so that what they name can be checked as well. */
  salvage<Schema extends z.ZodObject>(
    schema: Schema,
    value: unknown,
    path: Path,
  ): { kept: Partial<z.output<Schema>>; whole: boolean } {
    const checked = this.check(schema, value, path);
    if (checked) return { kept: checked, whole: true };
    const entries = Object.entries<z.ZodType>(schema.shape).map(([key, part]) => [
      key,
      part.safeParse((value as Record<string, unknown> | null)?.[key]).data,
    ]);
    return { kept: Object.fromEntries(entries), whole: false };
  }

  #keySpan(path: Path, key: string): Span {
    const map = this.#document.getIn(path, true);
    const node = isMap(map) && map.items.find((pair) => isScalar(pair.key) && String(pair.key.value) === key)?.key;
    return isNode(node) && node.range ? { ...this.#file, start: node.range[0], end: node.range[1] } : this.spanAt(path);
  }
}

const isDigits = (input: unknown): boolean => typeof input === 'string' && /^-?[\d.]+$/.test(input);

function syntaxHint(source: string, faulty: string): string {
  if (faulty.includes('\u00a0')) return 'replace its no-break spaces, which come with text that is copied from a page';
  if (/^```/m.test(source)) return 'remove the lines of ```, which come with text that is copied from Markdown';
  return 'check the indentation, and put text that holds ": " or "#" in quotes';
}

/** A value that has the form of one of a union's options gets that option's issues, which say more. */
function narrowed(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const isOtherForm = ({ code, path }: z.core.$ZodIssue): boolean =>
    path.length === 0 && (code === 'invalid_type' || code === 'invalid_union');
  const [meant, rival] = issue.errors
    .map((issues) => issues.flatMap(narrowed))
    .filter((issues) => !issues.some(isOtherForm));
  return meant && !rival ? meant.map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] })) : [issue];
}
