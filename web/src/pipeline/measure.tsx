import type { ReactNode } from 'react';
import { unitOf } from '../../../src/dashboards/names.ts';
import { formatNumber, formatTick } from '../format/numbers.ts';
import type { Sample } from './samples.ts';

/** A number of a sample, to three digits, in the unit that its column's name gives. */
export function Measure({ sample, column }: { sample: Sample | undefined; column: keyof Sample }): ReactNode {
  const value = sample?.[column];
  if (typeof value !== 'number') return <span className="absent">–</span>;
  const unit = unitOf(column);
  return <data value={value}>{unit ? formatNumber(value, unit) : formatTick(Number(value.toPrecision(3)))}</data>;
}
