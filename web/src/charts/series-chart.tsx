import { type ReactNode, useEffect } from 'react';
import type { SeriesPanel } from '../../../src/dashboards/model.ts';
import type { ViewProps } from '../panels/kind.ts';
import { Chart } from './chart.tsx';
import type { Compose } from './figures/scene.ts';
import { SeriesFigure } from './figures/series.ts';
import { mostRows, thinning } from './requests.ts';

const compose: Compose<SeriesPanel> = (panel, rows, scene) => new SeriesFigure(panel, rows, scene);

/** A few windows are asked for whole. If they turn out to hold many categories, the server is left to fold them. */
export function SeriesChart(props: ViewProps<SeriesPanel>): ReactNode {
  const { panel, feed, relation, refine } = props;
  const summary = JSON.stringify(thinning(panel, relation, 600));
  useEffect(() => {
    const stop = feed.listen(() => {
      const { request, size } = feed;
      if (size > mostRows && request && !request.summary && !request.limit) refine({ summary: JSON.parse(summary) });
    });
    return () => {
      stop();
      refine({});
    };
  }, [feed, summary, refine]);
  return <Chart {...props} compose={compose} />;
}
