import { type Document, isMap, isNode, isScalar, parseDocument, visit } from 'yaml';
import type { z } from 'zod';
import type { Span } from '../project/diagnostic.ts';
import type { SourceFile } from '../project/files.ts';
import type { Mistakes } from '../project/mistakes.ts';
import { suggest } from '../project/suggest.ts';

export type Path = PropertyKey[];

/** A YAML file whose mistakes are reported at their place. */
export class YamlFile {
  /** Undefined if the file is not valid YAML. */
  readonly value: unknown;
  readonly #file: SourceFile;
  readonly #document: Document;
  readonly #mistakes: Mistakes;

  constructor(file: SourceFile, mistakes: Mistakes) {
    this.#file = file;
    this.#mistakes = mistakes;
    this.#document = parseDocument(file.source, { prettyErrors: false });
    const [error] = [...this.#document.errors, ...this.#document.warnings];
    if (error) {
      const hint = 'check the indentation, and put text that holds ": " or "#" in quotes';
      mistakes.add({ ...file, start: error.pos[0], end: error.pos[1] }, error.message, hint);
      return;
    }
    visit(this.#document, {
      // An integer too long for a double stays text, as it is in results.
      Scalar(_, node) {
        if (/^-?\d+$/.test(node.source ?? '') && !Number.isSafeInteger(node.value)) node.value = node.source;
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

  /** `value`, which stands at `path`, as `schema` reads it. */
  check<Schema extends z.ZodObject>(schema: Schema, value: unknown, path: Path): z.output<Schema> | undefined {
    const result = schema.safeParse(value, { reportInput: true });
    for (const issue of result.error?.issues ?? []) {
      const at = [...path, ...issue.path];
      const key = String(at.findLast((part) => typeof part === 'string') ?? 'the file');
      if (issue.code === 'unrecognized_keys') {
        for (const unknown of issue.keys) {
          const hint = issue.path.length === 0 ? suggest(unknown, Object.keys(schema.shape)) : 'remove it';
          this.#mistakes.add(this.#keySpan(at, unknown), `unknown key "${unknown}"`, hint);
        }
      } else if (issue.input === undefined && issue.code === 'invalid_type' && !this.#document.hasIn(at)) {
        this.note(at, `"${key}" is missing`, `add "${key}:" here`);
      } else {
        this.note(at, `bad value for "${key}"`, issue.message.replace(/^Invalid \w+: /, ''));
      }
    }
    return result.data;
  }

  #keySpan(path: Path, key: string): Span {
    const map = this.#document.getIn(path, true);
    const node = isMap(map) && map.items.find((pair) => isScalar(pair.key) && String(pair.key.value) === key)?.key;
    return isNode(node) && node.range ? { ...this.#file, start: node.range[0], end: node.range[1] } : this.spanAt(path);
  }
}
