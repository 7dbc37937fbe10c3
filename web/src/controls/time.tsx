import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { Panel, TimeControl } from '../../../src/dashboards/model.ts';
import { Icon } from '../icon.tsx';
import { useStore } from '../live/hooks.ts';
import { usePage } from '../page.ts';
import { spanOf } from '../panels/kind.ts';
import { liveRange, pastText } from './period.ts';
import type { ControlState } from './state.ts';
import { TimeMenu } from './time-menu.tsx';

export function TimeRange({
  control,
  state,
  panels,
}: {
  control: TimeControl;
  state: ControlState;
  panels: Panel[];
}): ReactNode {
  const { project, format } = usePage();
  const { period } = state;
  const [open, setOpen] = useState(false);
  const box = useRef<HTMLFieldSetElement>(null);
  const opener = useRef<HTMLButtonElement>(null);
  // Where every panel shows an old log, a live range ends at its last rows.
  const present = useStore(project, ({ info }) => {
    const timed = info?.relations.filter(({ name }) => panels.some(({ from }) => from === name)) ?? [];
    return timed
      .flatMap((relation) => relation.present ?? [])
      .sort()
      .at(-1);
  });
  const past = period?.until !== undefined;
  const live = period?.lastMs === undefined ? { text: 'all', label: 'All time' } : liveRange(period.lastMs);
  const [lastLive, setLastLive] = useState(past ? undefined : live.text);
  if (!past && lastLive !== live.text) setLastLive(live.text);

  useEffect(() => {
    if (!open) return;
    const leave = ({ target }: Event): void => {
      if (!box.current?.contains(target as Node)) setOpen(false);
    };
    const listening = new AbortController();
    for (const type of ['pointerdown', 'focusin']) addEventListener(type, leave, listening);
    return () => listening.abort();
  }, [open]);

  const close = (): void => {
    setOpen(false);
    opener.current?.focus();
  };
  const set = (text: string | undefined): void => {
    const usual = control.defaultMs === undefined ? 'all' : liveRange(control.defaultMs).text;
    state.setControls({ [control.name]: text === usual ? undefined : text });
  };
  const choose = (text: string | undefined): void => {
    set(text);
    close();
  };
  const span = spanOf(period, { present });
  /** Moves each end by a share of the range's length. A range that reaches the present becomes live. */
  const move = (start: number, end: number): void => {
    const { from = 0, to } = spanOf(period, { present });
    const [since, until] = [from + start * (to - from), to + end * (to - from)];
    set(until < spanOf(undefined, { present }).to ? pastText(since, until) : liveRange(until - since).text);
  };
  const step = (
    label: string,
    icon: 'back' | 'forward' | 'zoomOut',
    start: number,
    end: number,
    able = true,
  ): ReactNode => (
    <button
      type="button"
      className="button square"
      aria-label={label}
      title={label}
      aria-disabled={!(period && able)}
      onClick={() => period && able && move(start, end)}
    >
      <Icon name={icon} />
    </button>
  );
  return (
    <fieldset
      ref={box}
      className="time-range"
      aria-label={control.label}
      onKeyDown={({ key }) => open && key === 'Escape' && close()}
    >
      {past && (
        <button type="button" className="button primary" onClick={() => choose(lastLive)}>
          Back to live
        </button>
      )}
      <div className="joined">
        {step('Earlier', 'back', -1, -1)}
        <button type="button" ref={opener} className="button" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon name="clock" />
          <span>
            {past ? format.project.period(span.from ?? 0, span.to) : live.label}
            {!past && period && present && <span className="muted"> to {format.project.period(span.to)}</span>}
          </span>
          <Icon name="down" />
        </button>
        {step('Later', 'forward', 1, 1, past)}
        {step('Zoom out', 'zoomOut', -0.5, 0.5)}
      </div>
      {open && (
        <TimeMenu span={span} chosen={past ? undefined : live.text} defaultMs={control.defaultMs} choose={choose} />
      )}
    </fieldset>
  );
}
