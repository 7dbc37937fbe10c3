import { type ReactNode, type SubmitEvent, useState } from 'react';
import { usePage } from '../page.ts';
import { liveRange, pastText } from './period.ts';

const [minute, hour, day] = [60_000, 3_600_000, 86_400_000];
const presets = [minute, 5 * minute, 15 * minute, hour, 6 * hour, day, 7 * day, 30 * day, 365 * day];

interface Props {
  span: { from?: number; to: number };
  /** The URL's text for the live range that is shown. */
  chosen?: string;
  defaultMs?: number;
  choose(text: string): void;
}

/** Live ranges, and a form for a past one in the project's zone. */
export function TimeMenu({ span, chosen, defaultMs, choose }: Props): ReactNode {
  const { format, project } = usePage();
  const zone = format.project;
  const local = (at: number): string => zone.stamp(at).replace(' ', 'T');
  const [ends, setEnds] = useState({ From: local(span.from ?? span.to - day), To: local(span.to) });
  const [from, to] = [ends.From, ends.To].map((text) => Date.parse(`${text}Z`)) as [number, number];
  const lengths = [...new Set([...presets, defaultMs ?? hour])].sort((a, b) => a - b);
  const apply = (event: SubmitEvent): void => {
    event.preventDefault();
    if (from < to) choose(pastText(zone.instant(from), zone.instant(to)));
  };
  return (
    <div className="floating time-menu">
      <div className="menu">
        {[...lengths.map(liveRange), { text: 'all', label: 'All time' }].map(({ text, label }) => (
          <button key={text} type="button" aria-pressed={text === chosen} onClick={() => choose(text)}>
            {label}
          </button>
        ))}
      </div>
      <form onSubmit={apply}>
        {(['From', 'To'] as const).map((end) => (
          <label key={end}>
            {end}
            <input
              type="datetime-local"
              className="input"
              step={1}
              min="1000-01-01T00:00"
              max="9998-12-31T00:00"
              required
              value={ends[end]}
              onChange={({ target }) => setEnds({ ...ends, [end]: target.value })}
            />
          </label>
        ))}
        <p className="muted">In {project.get().info?.timeZone}</p>
        {from >= to && (
          <p className="bad" role="alert">
            The range must end after it starts.
          </p>
        )}
        <button type="submit" className="button primary">
          Apply
        </button>
      </form>
    </div>
  );
}
