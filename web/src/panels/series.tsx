import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { RelationInfo } from '../../../src/api.ts';
import { Palette } from '../charts/palette.ts';
import { fillWindows, plot } from '../charts/series.ts';
import { type Drawing, TimeChart } from '../charts/time-chart.ts';
import { groupWindows } from '../charts/windows.ts';
import { columnHeading } from '../format/names.ts';
import { formatDuration } from '../format/numbers.ts';
import type { SeriesPanel } from '../layout/panel.ts';
import { useFeed, useStore } from '../live/hooks.ts';
import type { ProjectState } from '../live/project.ts';
import { usePage } from '../page.ts';
import { Bars } from './bars.tsx';
import { Frame } from './frame.tsx';

/** With so many categories that the row limit holds fewer windows than this, a ranking says more than a chart. */
const fewestWindows = 4;

export function TimeSeries({ panel }: { panel: SeriesPanel }): ReactNode {
  const [crowded, setCrowded] = useState(false);
  if (crowded) return <Ranking panel={panel} />;
  return <Chart panel={panel} onCrowded={setCrowded} />;
}

function Ranking({ panel }: { panel: SeriesPanel }): ReactNode {
  return <Bars panel={{ ...panel, type: 'bars', labels: panel.categories }} />;
}

function Chart({ panel, onCrowded }: { panel: SeriesPanel; onCrowded: (crowded: true) => void }): ReactNode {
  const { connection, project, format } = usePage();
  const { request, period, categories, measures } = panel;
  const [chosen, choose] = useState(0);
  const [palette] = useState(() => new Palette());
  const measure = measures[chosen] ?? measures[0];
  const feed = useFeed(connection, request);
  const rows = useStore(feed, (state) => state.rows);
  const cut = rows.length >= request.limit;
  const closedUntil = useStore(project, (state) => period.end && liveWatermark(state, request.name));
  const isQuery = useStore(project, (state) => relationOf(state, request.name)?.kind === 'query');
  const windows = useMemo(() => groupWindows(rows, period, cut, closedUntil), [rows, period, cut, closedUntil]);

  const drawing = useMemo((): Drawing => {
    const plotted = plot(fillWindows(windows, closedUntil), measure, (row) =>
      categories.length > 0 ? format.label(row, categories) : columnHeading(measure.name),
    );
    return { ...windows, ...plotted, measure, colors: palette.assign(plotted.series), zone: format.zone(period.start) };
  }, [windows, closedUntil, measure, categories, period, format, palette]);

  // A view's first window will get neighbours. A query's only window, as from LAST_WINDOW, may never.
  const single = isQuery && categories.length > 0 && windows.list.length === 1;
  const crowded = cut && categories.length > 0 && windows.list.length < fewestWindows;
  useEffect(() => {
    if (crowded) onCrowded(true);
  }, [crowded, onCrowded]);
  if (single) return <Ranking panel={panel} />;

  const controls = measures.length > 1 && (
    <div className="switch">
      {measures.map(({ name }, index) => (
        <button key={name} type="button" aria-pressed={name === measure.name} onClick={() => choose(index)}>
          {columnHeading(name)}
        </button>
      ))}
    </div>
  );
  return (
    <Frame panel={panel} feed={feed} caption={describe(drawing)} controls={controls}>
      <Canvas drawing={drawing} label={`${columnHeading(measure.name)} over time`} />
      {categories.length > 0 && <Legend drawing={drawing} />}
    </Frame>
  );
}

function Canvas({ drawing, label }: { drawing: Drawing; label: string }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const chart = useRef<TimeChart>(null);
  useEffect(() => {
    chart.current = new TimeChart(element.current as HTMLElement);
    return () => chart.current?.dispose();
  }, []);
  useEffect(() => chart.current?.draw(drawing), [drawing]);
  return <div className="chart" ref={element} role="img" aria-label={label} />;
}

function Legend({ drawing: { series, colors, omitted } }: { drawing: Drawing }): ReactNode {
  return (
    <ul className="legend">
      {series.map(({ name }, index) => (
        <li key={colors[index]} title={name}>
          <span className="swatch" style={{ background: `var(${colors[index]})` }} />
          <span>{name}</span>
        </li>
      ))}
      {omitted > 0 && <li>{omitted} more not drawn</li>}
    </ul>
  );
}

function describe({ windows, step, overlapping, zone }: Drawing): string {
  const newest = windows.at(-1);
  if (!newest) return '';
  const until = `to ${zone.period(newest.end)}`;
  return overlapping ? `${formatDuration(newest.end - newest.start)} every ${formatDuration(step)}, ${until}` : until;
}

/** A view's watermark, if it is near the present: an old log's chart stays on its last rows. */
function liveWatermark(state: ProjectState, name: string): number | undefined {
  const watermark = Date.parse(relationOf(state, name)?.watermark ?? '');
  return Date.now() - watermark < 10 * 60_000 ? watermark : undefined;
}

function relationOf({ info }: ProjectState, name: string): RelationInfo | undefined {
  return info?.relations.find((relation) => relation.name === name);
}
