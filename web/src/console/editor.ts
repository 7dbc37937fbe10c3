import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
  selectedCompletion,
  snippet,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching } from '@codemirror/language';
import { Prec, StateEffect, StateField, type Transaction } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers, placeholder } from '@codemirror/view';
import type { RelationInfo } from '../../../src/api.ts';
import type { Position } from '../../../src/error.ts';
import { Store } from '../live/store.ts';
import { completionOf } from './completion.ts';
import { dialect } from './dialect.ts';
import { look } from './look.ts';

const marked = StateEffect.define<DecorationSet>();

/** Any edit takes the mark away. */
const mistake = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { effects, docChanged }) =>
    effects.find((effect) => effect.is(marked))?.value ?? (docChanged ? Decoration.none : marks),
  provide: (field) => EditorView.decorations.from(field),
});

/** Left to itself, Chromium replaces coloured text by way of inline styles, which the content security policy forbids. */
const typingOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { state } = view;
    const { from, to } = state.selection.main;
    if (inputType !== 'insertText' || !data || from === to) return false;
    const typed = (): Transaction =>
      state.update(state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
    const handled = state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, data, typed));
    if (!handled) view.dispatch(typed());
    return true;
  },
});

/** After a word that is whole already, Enter starts a new line. */
function leaveWholeWord(view: EditorView): boolean {
  const { state } = view;
  const word = state.wordAt(state.selection.main.head);
  const typed = word && state.sliceDoc(word.from, word.to).toLowerCase();
  if (typed === selectedCompletion(state)?.label.toLowerCase().split('.').at(-1)) closeCompletion(view);
  return false;
}

interface Host {
  relations(): RelationInfo[];
  run(): void;
}

/** CodeMirror, as a store of its text. */
export class Editor extends Store<string> {
  /**
   * In a document, CodeMirror adds a style element, which the content security policy forbids. In a shadow root, it
   * adopts a sheet instead.
   */
  readonly element = document.createElement('div');
  readonly #view: EditorView;

  constructor(sql: string, host: Host) {
    super(sql);
    const root = this.element.attachShadow({ mode: 'open' });
    const run = (view: EditorView): boolean => {
      closeCompletion(view);
      host.run();
      return true;
    };
    const extensions = [
      Prec.highest(keymap.of(['Ctrl-Enter', 'Meta-Enter'].map((key) => ({ key, run })))),
      Prec.highest(keymap.of([{ key: 'Enter', run: leaveWholeWord }])),
      keymap.of([{ key: 'Tab', run: acceptCompletion }, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
      [dialect, look, mistake, history(), lineNumbers(), bracketMatching(), closeBrackets(), EditorView.lineWrapping],
      typingOverSelection,
      autocompletion({ override: [completionOf(host.relations)], icons: false, maxRenderedOptions: 12 }),
      placeholder('Write a SELECT, or pick a relation to see its rows'),
      EditorView.contentAttributes.of({ 'aria-label': 'SQL', tabindex: '0' }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && this.set(String(state.doc))),
    ];
    this.#view = new EditorView({ doc: sql, extensions, root, parent: root });
    // Its line ends may have changed.
    this.set(String(this.#view.state.doc));
  }

  focus(): void {
    this.#view.focus();
  }

  replace(sql: string): void {
    if (sql !== this.get()) this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: sql } });
  }

  /** Replaces all the text, and selects the template's first blank. */
  fill(template: string): void {
    snippet(template)(this.#view, null, 0, this.#view.state.doc.length);
  }

  /** At the cursor, and apart from a word before it. */
  insert(text: string): void {
    const { state } = this.#view;
    const { from } = state.selection.main;
    const gap = /[^\s(.]/.test(state.sliceDoc(Math.max(0, from - 1), from)) ? ' ' : '';
    this.#view.dispatch(state.replaceSelection(gap + text), { scrollIntoView: true });
    this.focus();
  }

  /** Underlines a mistake in the present text, or none. */
  mark(position: Position | undefined): void {
    this.#view.dispatch({ effects: marked.of(Decoration.none) });
    if (!position) return;
    // A mistake at the very end has no text of its own.
    const to = Math.min(Math.max(position.end, position.start + 1), this.get().trimEnd().length);
    const from = Math.min(position.start, to - 1);
    if (from < 0) return;
    const marks = Decoration.set(Decoration.mark({ class: 'cm-mistake' }).range(from, to));
    this.#view.dispatch({ effects: [marked.of(marks), EditorView.scrollIntoView(from)] });
  }

  select({ start, end }: Position): void {
    this.#view.dispatch({ selection: { anchor: start, head: end }, scrollIntoView: true });
    this.focus();
  }

  destroy(): void {
    this.#view.destroy();
    this.element.remove();
  }
}
