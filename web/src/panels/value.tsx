import type { ReactNode } from 'react';
import { exactText, type Shown } from '../format/values.ts';
import { usePage } from '../page.ts';

/** A value as people read it, with the exact one on hover. */
export function Value({ value, field }: { value: unknown; field: Shown }): ReactNode {
  const exact = exactText(value ?? null);
  return (
    <data value={exact} title={exact} className={value == null ? 'absent' : undefined}>
      {usePage().format.value(value, field)}
    </data>
  );
}
