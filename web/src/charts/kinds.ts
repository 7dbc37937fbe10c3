import { createElement } from 'react';
import type { Panel } from '../../../src/dashboards/model.ts';
import type { Kind, Kinds, ViewProps } from '../panels/kind.ts';
import { Chart } from './chart.tsx';
import { heatmapFigure } from './figures/heatmap.ts';
import { histogramFigure } from './figures/histogram.ts';
import { scatterFigure } from './figures/scatter.ts';
import type { Compose } from './figures/scene.ts';
import { Ranking } from './ranking.tsx';
import { askHeatmap, askHistogram, askRanking, askScatter, askSeries } from './requests.ts';
import { SeriesChart } from './series-chart.tsx';

function drawn<P extends Panel>(ask: Kind<P>['ask'], compose: Compose<P>): Kind<P> {
  return { ask, View: (props: ViewProps<P>) => createElement(Chart<P>, { ...props, compose }) };
}

const series = { ask: askSeries, View: SeriesChart };

export const kinds: Kinds = {
  line: series,
  area: series,
  bars: series,
  ranking: { ask: askRanking, View: Ranking },
  scatter: drawn(askScatter, scatterFigure),
  histogram: drawn(askHistogram, histogramFigure),
  heatmap: drawn(askHeatmap, heatmapFigure),
};
