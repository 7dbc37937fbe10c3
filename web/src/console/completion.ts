import { type Completion, type CompletionSource, ifNotIn, snippetCompletion } from '@codemirror/autocomplete';
import { schemaCompletionSource } from '@codemirror/lang-sql';
import type { RelationInfo } from '../../../src/api.ts';
import type { Column } from '../../../src/sql/database.ts';
import { dialect, keywords, nameSql, typeNames } from './dialect.ts';
import { fromTemplate, functions, tableFunctions, withoutBlanks } from './templates.ts';

const word = /[\p{L}\p{N}_]*$/u;
const beforeRelation = /(\b(from|join)\s+|\b(tumble|hop|session|last_window)\s*\(\s*)$/i;
const lookBack = 200;

export function shortType({ type }: Column): string {
  return type.replaceAll('TIMESTAMP WITH TIME ZONE', 'TIMESTAMPTZ').toLowerCase();
}

/** Offers relations where one is due, and elsewhere the columns of those that the SQL names, functions and keywords. */
export function completionOf(relationsNow: () => RelationInfo[]): CompletionSource {
  return ifNotIn(['String', 'Number', 'LineComment', 'BlockComment', 'QuotedIdentifier'], (context) => {
    const relations = relationsNow();
    const { from, text } = context.matchBefore(word) ?? { from: context.pos, text: '' };
    const before = context.state.sliceDoc(Math.max(0, from - lookBack), from);
    if (before.endsWith('.')) {
      const schema = Object.fromEntries(relations.map(({ name, columns }) => [name, columns.map(columnOption)]));
      return schemaCompletionSource({ dialect, schema })(context);
    }
    const relationDue = beforeRelation.test(before);
    // Enter after an alias must not take a suggestion.
    const wanted = relationDue ? !before.endsWith('\n') || text : text.length > 1 && !/\bas\s+$/i.test(before);
    if (!wanted && !context.explicit) return null;
    const options = relationDue
      ? [...relations.map(relationOption), ...tableFunctions.map(callOption)]
      : [
          ...columnsInReach(context.state.doc.toString(), relations).map(columnOption),
          ...functions.map(callOption),
          ...[...keywords, ...typeNames].map((name) => ({ label: name.toUpperCase(), boost: -1 })),
        ];
    return { from, options, validFor: /^[\p{L}\p{N}_]*$/u };
  });
}

/** All columns, until the SQL names a relation. */
function columnsInReach(sql: string, relations: RelationInfo[]): Column[] {
  const spaced = (text: string): string => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}_]+/gu, ' ')} `;
  const written = spaced(sql);
  const sources = written.slice(written.indexOf(' from '));
  const named = relations.filter(({ name }) => sources.includes(spaced(name)));
  const columns = (named.length > 0 ? named : relations).flatMap((relation) => relation.columns);
  const bounds = / (tumble|hop|session) /.test(sources) ? ['window_start', 'window_end'] : [];
  const all = [...bounds.map((name) => ({ name, type: '' })), ...columns];
  return [...new Map(all.map((column) => [column.name, column])).values()];
}

function columnOption(column: Column): Completion {
  return { label: column.name, apply: nameSql(column.name), detail: shortType(column), boost: 2 };
}

function relationOption(relation: RelationInfo): Completion {
  const { name, kind } = relation;
  return snippetCompletion(fromTemplate(relation), { label: name, detail: kind, boost: name.includes('.') ? -1 : 2 });
}

function callOption(template: string): Completion {
  const open = template.indexOf('(');
  return snippetCompletion(template, { label: template.slice(0, open), detail: withoutBlanks(template.slice(open)) });
}
