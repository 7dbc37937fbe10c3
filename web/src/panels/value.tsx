import type { ReactNode } from 'react';
import type { Column } from '../../../src/sql/database.ts';
import { exactText } from '../format/values.ts';
import { usePage } from '../page.ts';

/** A value as people read it, with the exact one on hover. */
export function Value({ value, column }: { value: unknown; column: Column }): ReactNode {
  const exact = exactText(value ?? null);
  return (
    <data value={exact} title={exact} className={value == null ? 'absent' : undefined}>
      {usePage().format.value(value, column)}
    </data>
  );
}
