import { type ReactNode, useEffect } from 'react';
import type { HeatmapPanel, SeriesPanel } from '../../../src/dashboards/model.ts';
import type { ViewProps } from '../panels/kind.ts';
import { Chart } from './chart.tsx';
import type { Compose } from './figures/scene.ts';
import { askFolded, mostRows } from './requests.ts';

/** A chart whose rows are asked for whole. If they turn out to be many, the server is left to fold them. */
export function FoldingChart<P extends SeriesPanel | HeatmapPanel>(
  props: ViewProps<P> & { compose: Compose<P> },
): ReactNode {
  const { panel, feed, relation, refine } = props;
  const folded = JSON.stringify(askFolded(panel, relation));
  useEffect(() => {
    if (!folded) return;
    const stop = feed.listen(() => {
      if (feed.size >= mostRows && feed.request && !feed.request.summary) refine(JSON.parse(folded));
    });
    return () => {
      stop();
      refine({});
    };
  }, [feed, folded, refine]);
  return <Chart {...props} />;
}
