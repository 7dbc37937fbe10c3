// The charts of freshet.metrics that go with each kind of part.
import { fieldOf } from '../../../src/dashboards/fields.ts';
import type { Dashboard, Panel } from '../../../src/dashboards/model.ts';
import { isOwn, type Part } from './parts.ts';
import { metrics } from './samples.ts';

type Chart = [title: string, ...columns: string[]];

function chartsOf({ kind, name, relation, off }: Part): Chart[] {
  const watermark: Chart[] = relation?.watermark ? [['Watermark behind the clock', 'watermark_lag_ms']] : [];
  if (off || isOwn(name) || kind === 'query') return [];
  switch (kind) {
    case 'source':
      return relation?.connector
        ? [
            ['Not read yet', 'backlog_bytes'],
            ['Messages lost', 'lost'],
          ]
        : [];
    case 'view':
      return [['Rows written per second', 'rows_per_second'], ['Time of a refresh', 'step_ms'], ...watermark];
    case 'sink':
      return [
        ['Rows delivered per second', 'rows_per_second'],
        ['Lag from change to delivery', 'lag_ms'],
        ['Refused rows and errors', 'rejected', 'errors'],
      ];
    default:
      return [
        ['Rows accepted per second', 'rows_per_second'],
        ['Lag from arrival to disk', 'lag_ms'],
        relation?.watermark ? ['Rejected and late rows', 'rejected', 'late'] : ['Rejected rows', 'rejected'],
        ...watermark,
      ];
  }
}

export function boardOf(part: Part): Dashboard {
  const kind = part.kind === 'source' ? (part.relation?.kind as string) : part.kind;
  return board(chartsOf(part).map((chart) => panelOf(chart, { kind: { value: kind }, name: { value: part.name } })));
}

export function projectBoard(): Dashboard {
  const process = { kind: { value: 'process' } };
  const rows = panelOf(['Rows into streams, per second', 'rows_per_second'], { kind: { value: 'stream' } });
  return board([
    { ...rows, by: fieldOf({ name: 'name', type: 'VARCHAR' }) },
    panelOf(['Processor, of one core', 'cpu_pct'], process),
    panelOf(['Memory', 'memory_bytes'], process),
  ]);
}

function board(panels: Panel[]): Dashboard {
  const controls: Dashboard['controls'] = [{ type: 'time', name: 'time', label: 'Time', defaultMs: 300_000 }];
  return { name: 'pipeline', title: 'Pipeline', latency: false, controls, panels };
}

function panelOf([title, ...columns]: Chart, where: Panel['where']): Panel & { type: 'line' } {
  return {
    ...{ id: title, title, width: 12, height: 2, from: metrics, where, time: 'ts' },
    ...{ parameters: {}, click: {}, order: [], type: 'line', stacked: false },
    x: fieldOf({ name: 'ts', type: 'TIMESTAMP WITH TIME ZONE' }),
    y: columns.map((name) => ({
      ...fieldOf({ name, type: 'DOUBLE' }, { additive: false }),
      ...(columns.length === 1 && { label: title }),
    })),
  };
}
