// biome-ignore-all lint/suspicious/noArrayIndexKey: a cell is its place in the table, and holds no state
import { type ReactNode, useState } from 'react';
import { useStore } from '../live/hooks.ts';
import type { Store } from '../live/store.ts';
import type { Figure } from './canvas/figure.ts';

const pageRows = 100;

/** A figure's values as a table, for those who cannot see it or want them exactly. */
export function SheetTable({ figure, title }: { figure: Store<Figure | undefined>; title: string }): ReactNode {
  const sheet = useStore(figure, (now) => now)?.sheet();
  const [shown, setShown] = useState(pageRows);
  if (!sheet) return null;
  const rows = Array.from({ length: Math.min(shown, sheet.length) }, (_, index) => sheet.row(index));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="scroller chart-sheet" tabIndex={0}>
      <table className="records" aria-label={title}>
        <thead>
          <tr>
            {sheet.headings.map((heading, index) => (
              <th key={index} scope="col" className={index > 0 ? 'quantity' : undefined}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((entries, place) => (
            <tr key={place}>
              {entries.map(({ text, exact }, index) => {
                const Cell = index > 0 ? 'td' : 'th';
                return (
                  <Cell key={index} className={index > 0 ? 'quantity' : undefined}>
                    <data value={exact} title={exact}>
                      {text}
                    </data>
                  </Cell>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      {sheet.length > shown && (
        <button type="button" className="button quiet small" onClick={() => setShown(shown * 2)}>
          Show more
        </button>
      )}
    </div>
  );
}
