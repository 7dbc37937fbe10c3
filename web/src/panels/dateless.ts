import { type RefObject, useMemo } from 'react';
import type { Field } from '../../../src/dashboards/model.ts';
import type { Shown } from '../format/values.ts';
import type { Row } from '../live/connection.ts';
import { usePage } from '../page.ts';
import { usePixels } from './presence.ts';

const narrowPixels = 400;

/** A table's fields. A narrow table drops the date from a column of today's times, which makes room for the others. */
export function useDateless(fields: Field[], rows: Row[], table: RefObject<HTMLElement | null>): (Field & Shown)[] {
  const { format } = usePage();
  const narrow = usePixels(table) <= narrowPixels;
  const isToday = (field: Field): boolean => {
    const today = format.project.stamp(Date.now()).slice(0, -8);
    return rows.every(({ [field.name]: value }) => value == null || format.value(value, field).startsWith(today));
  };
  // As a text, so that the fields stay the same objects and the cells are not drawn again.
  const marks = fields.map((field) => Number(narrow && field.type.startsWith('TIMESTAMP') && isToday(field))).join('');
  return useMemo(() => fields.map((field, at) => ({ ...field, dateless: marks[at] === '1' })), [fields, marks]);
}
