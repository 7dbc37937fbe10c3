import { memo, type ReactNode } from 'react';
import { exactText, type Shown } from '../format/values.ts';
import { usePage } from '../page.ts';

interface Props {
  value: unknown;
  field: Shown;
  /** The parts of the text that it finds are marked. It has one group, around the whole. */
  marks?: RegExp;
}

/** A value as people read it, with the exact one on hover. */
export const Value = memo(function Value({ value, field, marks }: Props): ReactNode {
  const exact = exactText(value ?? null);
  const text = usePage().format.value(value, field);
  return (
    <data value={exact} title={exact} className={value == null ? 'absent' : undefined}>
      {/* biome-ignore lint/suspicious/noArrayIndexKey: a mark is its place in the text, and holds no state */}
      {marks ? text.split(marks).map((part, place) => (place % 2 ? <mark key={place}>{part}</mark> : part)) : text}
    </data>
  );
});
