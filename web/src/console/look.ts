// The editor's styles. The page's sheets do not reach into its shadow root, but their variables do.
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const theme = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { font: '0.8125rem / 1.6 var(--mono)', scrollbarWidth: 'thin' },
  '.cm-content': { padding: '0.625rem 0', caretColor: 'var(--text)' },
  '.cm-gutters': { border: 'none', background: 'none', color: 'var(--muted)' },
  '.cm-lineNumbers .cm-gutterElement': { minWidth: '2.25rem', padding: '0 0.5rem' },
  '.cm-placeholder': { color: 'var(--muted)' },
  '&.cm-focused .cm-matchingBracket': { background: 'var(--bar)' },
  '&.cm-focused .cm-nonmatchingBracket': { background: 'none' },
  '.cm-snippetField': { background: 'var(--accent-wash)' },
  '.cm-mistake': {
    background: 'var(--bad-wash)',
    textDecoration: 'underline wavy var(--bad)',
    textDecorationSkipInk: 'none',
    textUnderlineOffset: '0.2em',
  },
  '.cm-tooltip': {
    overflow: 'hidden',
    border: '1px solid var(--border)',
    borderRadius: 'var(--radius)',
    background: 'var(--raised)',
    boxShadow: 'var(--shadow)',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': {
    maxHeight: '24rem',
    font: '0.75rem var(--mono)',
    scrollbarWidth: 'thin',
    '& > li': { padding: '0.3125rem 0.625rem' },
    '& > li[aria-selected]': { background: 'var(--accent-wash)', color: 'var(--text)' },
  },
  '.cm-completionMatchedText': { color: 'var(--accent)', fontWeight: '600', textDecoration: 'none' },
  '.cm-completionDetail': { marginLeft: '0.75rem', color: 'var(--muted)', fontStyle: 'normal' },
});

const colors = HighlightStyle.define([
  { tag: [tags.keyword, tags.typeName], color: 'var(--accent)' },
  { tag: tags.string, color: 'var(--good)' },
  { tag: tags.special(tags.string), color: 'var(--text)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--warning)' },
  { tag: tags.comment, color: 'var(--muted)', fontStyle: 'italic' },
]);

export const look: Extension = [theme, syntaxHighlighting(colors)];
