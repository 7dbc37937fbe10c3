import { createElement, type ReactNode } from 'react';
import type { HeatmapPanel, Panel, SeriesPanel } from '../../../src/dashboards/model.ts';
import type { Kind, Kinds, ViewProps } from '../panels/kind.ts';
import { Chart } from './chart.tsx';
import { heatmapFigure } from './figures/heatmap.ts';
import { histogramFigure } from './figures/histogram.ts';
import { scatterFigure } from './figures/scatter.ts';
import type { Compose } from './figures/scene.ts';
import { SeriesFigure } from './figures/series.ts';
import { FoldingChart } from './folding-chart.tsx';
import { Ranking } from './ranking.tsx';
import { askHeatmap, askHistogram, askRanking, askScatter, askSeries } from './requests.ts';

function drawn<P extends Panel>(ask: Kind<P>['ask'], compose: Compose<P>): Kind<P> {
  return { ask, View: (props: ViewProps<P>) => createElement(Chart<P>, { ...props, compose }) };
}

function folding<P extends SeriesPanel | HeatmapPanel>(
  ask: Kind<P>['ask'],
  compose: Compose<P>,
): { ask: Kind<P>['ask']; View(props: ViewProps<P>): ReactNode } {
  return { ask, View: (props: ViewProps<P>) => createElement(FoldingChart<P>, { ...props, compose }) };
}

const series = folding<SeriesPanel>(askSeries, (panel, rows, scene) => new SeriesFigure(panel, rows, scene));

export const kinds: Kinds = {
  line: series,
  area: series,
  bars: series,
  ranking: { ask: askRanking, View: Ranking },
  scatter: drawn(askScatter, scatterFigure),
  histogram: drawn(askHistogram, histogramFigure),
  heatmap: folding(askHeatmap, heatmapFigure),
};
