import './chart.css';
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { Panel } from '../../../src/dashboards/model.ts';
import { Icon } from '../icon.tsx';
import { usePage } from '../page.ts';
import { Caption } from '../panels/caption.tsx';
import type { ViewProps } from '../panels/kind.ts';
import { useOnScreen } from '../panels/presence.ts';
import { Drawing } from './drawing.ts';
import type { Compose } from './figures/scene.ts';
import { Legend } from './legend.tsx';
import { SheetTable } from './sheet.tsx';
import { Tooltip } from './tooltip.tsx';

/** A live range moves on this often while no rows come. */
const idleMs = 1000;

/** A figure with its legend, its tooltip and a table of its values. New rows are drawn in the frame that brings them. */
export function Chart<P extends Panel>({ compose, ...props }: ViewProps<P> & { compose: Compose<P> }): ReactNode {
  const page = usePage();
  const box = useRef<HTMLDivElement>(null);
  const [drawing] = useState(() => new Drawing(compose, page, props));
  const [tabular, setTabular] = useState(false);
  const { panel, feed, period, values, zoom } = props;
  const moving = useOnScreen(box) && period?.lastMs !== undefined;

  useLayoutEffect(() => {
    drawing.props = props;
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: the drawing reads these from its props
  useLayoutEffect(drawing.draw, [panel, feed, JSON.stringify(values), zoom]);
  useLayoutEffect(() => feed.listen(drawing.draw), [feed, drawing]);
  useEffect(() => {
    if (!moving) return;
    const timer = setInterval(() => document.hidden || drawing.draw(), idleMs);
    return () => clearInterval(timer);
  }, [moving, drawing]);

  return (
    <div className="chart" ref={box}>
      <Caption>
        <button
          type="button"
          className="button quiet small square chart-switch"
          aria-label="Show values"
          title="Show values"
          aria-pressed={tabular}
          onClick={() => setTabular(!tabular)}
        >
          <Icon name="table" />
        </button>
      </Caption>
      <div className="chart-plot" hidden={tabular}>
        <canvas ref={drawing.attach} role="img" tabIndex={0} />
      </div>
      {tabular && <SheetTable figure={drawing.figure} title={panel.title} />}
      <Legend legend={drawing.legend} picked={drawing.picked} stress={drawing.stress} />
      <Tooltip pointed={drawing.pointed} />
    </div>
  );
}
