// The controls' values, which live in the URL.
import { useMemo } from 'react';
import type { Period } from '../../../src/api.ts';
import type { Control } from '../../../src/dashboards/model.ts';
import { useStore } from '../live/hooks.ts';
import { usePage } from '../page.ts';
import type { Values, ViewProps } from '../panels/kind.ts';
import { parsePeriod, pastText } from './period.ts';

export interface ControlState extends Pick<ViewProps, 'values' | 'setControls' | 'zoom'> {
  controls: Control[];
  period?: Period;
}

/** The key `page` names the page that is open. */
const urlKey = (name: string): string => (name === 'page' ? '_page' : name);

export function useControls(controls: Control[]): ControlState {
  const { address } = usePage();
  const search = useStore(address, (state) => state);
  const time = controls.find((control) => control.type === 'time');
  const timeText = time && search.get(urlKey(time.name));
  const period = useMemo(() => time && parsePeriod(timeText ?? '', time.defaultMs), [time, timeText]);
  const actions = useMemo(() => {
    const setControls = (changes: Values): void => {
      const pairs = Object.entries(changes).map(([name, value = '']) => {
        const control = controls.find((candidate) => candidate.name === name);
        const usual = (control && 'default' in control && control.default) || '';
        return [urlKey(name), value === usual ? undefined : value];
      });
      address.change(Object.fromEntries(pairs));
    };
    const zoom = time && ((from: number, to: number): void => setControls({ [time.name]: pastText(from, to) }));
    return { setControls, zoom };
  }, [address, controls, time]);
  return useMemo(() => {
    const pairs = controls.flatMap((control) =>
      control.type === 'time'
        ? []
        : [[control.name, (search.get(urlKey(control.name)) ?? control.default) || undefined]],
    );
    return { controls, period, values: Object.fromEntries(pairs), ...actions };
  }, [controls, search, period, actions]);
}
