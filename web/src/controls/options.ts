import { useMemo } from 'react';
import type { ReadOptions } from '../../../src/api.ts';
import type { ChoiceControl } from '../../../src/dashboards/model.ts';
import { exactText } from '../format/values.ts';
import { useFeed, useRelation, useRows } from '../live/hooks.ts';
import { missingParameters, requestOf } from '../panels/request.ts';
import type { ControlState } from './state.ts';

export interface ChoiceProps {
  control: ChoiceControl;
  state: ControlState;
}

/** A control's fixed options, or the values of its column, the commonest first. The other controls feed a query. */
export function useOptions({ control, state }: ChoiceProps, asked: ReadOptions, active = true): string[] {
  const { options } = control;
  const source = Array.isArray(options) ? undefined : options;
  const relation = useRelation(source?.from ?? '');
  const reading = { from: relation.name, parameters: {}, where: {}, click: {} };
  const values = { ...state.values, [control.name]: undefined };
  const summary = source && ({ kind: 'values', column: source.column } as const);
  const ready = summary && missingParameters(reading, relation, values).length === 0;
  const request = requestOf(reading, relation, { ...state, values }, { ...asked, summary, order: ['-count'] });
  const rows = useRows(useFeed(ready ? request : undefined, active));
  return useMemo(
    // In the URL, empty text means no value.
    () => (Array.isArray(options) ? options : rows.map(({ value }) => exactText(value)).filter(Boolean)),
    [options, rows],
  );
}
