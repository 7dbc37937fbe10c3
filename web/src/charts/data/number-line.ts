import type { Field } from '../../../../src/dashboards/model.ts';
import type { Row } from '../../live/connection.ts';
import { valueAxis } from '../canvas/axis.ts';
import type { Dimension } from './dimension.ts';
import { extent, numberOf } from './numbers.ts';
import type { Setting } from './setting.ts';

/** Places rows by a number. A `tight` axis ends at the outermost ones, and any other at round numbers. */
export function numberLine(field: Field, rows: Row[], { format }: Setting, tight: boolean): Dimension {
  const place = (row: Row): number | undefined => numberOf(row[field.name]) ?? undefined;
  return {
    axis: valueAxis(extent(rows.map((row) => place(row) ?? null)), [field], {
      tight,
      padded: !tight,
      title: field.label,
    }),
    width: 0,
    place,
    name: (at) => `${field.label} ${format.value(at, field)}`,
    exact: String,
  };
}
