import type { ReactNode } from 'react';
import { fieldOf } from '../../../src/dashboards/fields.ts';
import { Value } from '../panels/value.tsx';
import type { Sample } from './samples.ts';

/** A number of a sample, in the unit that its column's name gives. */
export function Measure({ sample, column }: { sample: Sample | undefined; column: keyof Sample }): ReactNode {
  return <Value value={sample?.[column]} field={fieldOf({ name: column, type: 'DOUBLE' })} />;
}
