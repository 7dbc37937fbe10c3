import { BarChart, type BarSeriesOption, LineChart, type LineSeriesOption } from 'echarts/charts';
import { GridComponent, TooltipComponent } from 'echarts/components';
import { type EChartsCoreOption, type EChartsType, init, use as register } from 'echarts/core';
import { CanvasRenderer } from 'echarts/renderers';
import type { Column } from '../../../src/sql/database.ts';
import { unitOf } from '../format/names.ts';
import { formatNumber, formatTick } from '../format/numbers.ts';
import type { Zone } from '../format/zone.ts';
import { isAdditive } from '../layout/columns.ts';
import type { Plot } from './series.ts';
import { tooltip } from './tooltip.ts';

register([BarChart, LineChart, GridComponent, TooltipComponent, CanvasRenderer]);

export interface Drawing extends Plot {
  measure: Column;
  /** The CSS variable of each series' colour. */
  colors: string[];
  step: number;
  /** Sliding windows are drawn as a line through their ends, others as columns at their starts. */
  overlapping: boolean;
  zone: Zone;
}

const pixelsPerTick = 90;
/** A chart of one or two windows would otherwise be a wall of colour. */
const fewestSteps = 12;

/** A time series on a canvas, which follows its element's size and the colour scheme. */
export class TimeChart {
  readonly #element: HTMLElement;
  readonly #chart: EChartsType;
  readonly #resizes = new ResizeObserver(() => this.#redraw());
  readonly #disposed = new AbortController();
  #drawing: Drawing | undefined;

  constructor(element: HTMLElement) {
    this.#element = element;
    this.#chart = init(element);
    this.#resizes.observe(element);
    const until = { signal: this.#disposed.signal };
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.#redraw(), until);
    document.fonts.addEventListener('loadingdone', () => this.#redraw(), until);
  }

  draw(drawing: Drawing): void {
    this.#drawing = drawing;
    const option = chartOption(drawing, getComputedStyle(this.#element), this.#chart.getWidth());
    this.#chart.setOption(option, { replaceMerge: ['series'] });
  }

  dispose(): void {
    this.#disposed.abort();
    this.#resizes.disconnect();
    this.#chart.dispose();
  }

  #redraw(): void {
    this.#chart.resize();
    if (this.#drawing) this.draw(this.#drawing);
  }
}

function chartOption(drawing: Drawing, style: CSSStyleDeclaration, width: number): EChartsCoreOption {
  const { windows, series, measure, overlapping, step, zone } = drawing;
  const css = (variable: string): string => style.getPropertyValue(variable);
  const colors = drawing.colors.map(css);
  const unit = unitOf(measure.name);
  const additive = isAdditive(measure);
  const columns = additive && !overlapping;
  const times = windows.map(({ start, end }) => (overlapping ? end : start));
  const max = times.at(-1) ?? 0;
  const min = Math.min(times[0] ?? 0, max - (fewestSteps - 1) * (step || 1000));
  const ticks = new Map(zone.ticks(min, max, width / pixelsPerTick, step).map(({ at, label }) => [at, label]));
  const text = { color: css('--muted'), fontFamily: style.fontFamily, fontSize: Number.parseFloat(style.fontSize) };

  const describe = (hovered: { dataIndex: number }[]): HTMLElement => {
    const index = hovered[0]?.dataIndex ?? 0;
    const { start = 0, end } = windows[index] ?? {};
    const lines = series.map(({ name, values }, at) => {
      const value = values[index];
      return { name, color: colors[at] ?? '', value: value == null ? '–' : formatNumber(value, unit) };
    });
    // In the order of the stack, top first.
    return tooltip(zone.period(start, end), additive ? lines.reverse() : lines);
  };

  return {
    animation: false,
    grid: { left: 2, right: 8, top: 10, bottom: 2, outerBoundsMode: 'same', outerBoundsContain: 'axisLabel' },
    xAxis: {
      type: 'time',
      min,
      max,
      axisLine: { lineStyle: { color: css('--border') } },
      axisTick: { show: false },
      axisLabel: { ...text, customValues: [...ticks.keys()], formatter: (at: number) => ticks.get(at) ?? '' },
    },
    yAxis: {
      type: 'value',
      scale: !additive,
      splitNumber: 4,
      minInterval: measure.type.includes('INT') ? 1 : 0,
      splitLine: { lineStyle: { color: css('--grid') } },
      axisLabel: { ...text, formatter: (value: number) => formatTick(value, unit) },
    },
    tooltip: {
      trigger: 'axis',
      confine: true,
      transitionDuration: 0,
      padding: 0,
      borderWidth: 0,
      backgroundColor: 'transparent',
      extraCssText: 'box-shadow: none',
      axisPointer: { z: 20, lineStyle: { color: css('--muted'), type: 'solid', opacity: 0.5 } },
      formatter: describe,
    },
    series: series.map(({ values }, index): BarSeriesOption | LineSeriesOption => {
      const common = {
        id: `${columns}${drawing.colors[index]}${index}`,
        color: colors[index],
        stack: additive ? 'all' : undefined,
        emphasis: { disabled: true },
        silent: true,
      };
      if (columns) {
        return { ...common, type: 'bar', barCategoryGap: '22%', data: values.map((value, at) => [times[at], value]) };
      }
      return {
        ...common,
        type: 'line',
        // Lower series on top: where a series is zero, its line must not hide the one beneath.
        z: 10 - index,
        lineStyle: { width: additive ? 1.25 : 1.75 },
        areaStyle: { opacity: additive ? Number(css('--area-opacity')) : 0 },
        symbol: 'circle',
        showAllSymbol: true,
        data: values.map((value, at) => {
          // A value between two gaps has no line to stand on.
          const alone = values[at - 1] == null && values[at + 1] == null;
          return { value: [times[at], value], symbol: alone ? 'circle' : 'none' };
        }),
      };
    }),
  };
}
