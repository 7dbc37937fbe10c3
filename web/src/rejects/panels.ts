// The page's two panels, over the rejects of inputs or those of sinks.
import { fieldOf } from '../../../src/dashboards/fields.ts';
import type { Control, Dashboard, LogPanel, Panel } from '../../../src/dashboards/model.ts';
import type { Values } from '../panels/kind.ts';

export interface Side {
  from: string;
  /** The column that names whose reject a row is. */
  owner: 'stream' | 'sink';
  label: string;
  columns: string[];
}

export const sides: Record<Side['owner'], Side> = {
  stream: { from: 'freshet.rejects', owner: 'stream', label: 'Input', columns: ['raw', 'reason', 'stream', 'origin'] },
  sink: { from: 'freshet.sink_rejects', owner: 'sink', label: 'Sink', columns: ['raw', 'reason', 'sink'] },
};

export const searchKey = (): string => 'search';

/** What a click on a cause sets. The chosen cause shows in the panels, and so has no chip. */
export const choice: Control[] = ['in', 'cause'].map((name) => ({ type: 'value', name, label: name }));

export function controlsOf({ from, owner, label }: Side): Dashboard {
  const controls: Control[] = [
    { type: 'select', name: 'of', label, options: { from, column: owner } },
    { type: 'search', name: searchKey(), label: 'Search' },
    { type: 'time', name: 'time', label: 'Time' },
  ];
  return { name: 'rejects', title: 'Rejects', latency: false, controls, panels: [] };
}

/** A cause of another stream than the one that is selected is not chosen. */
export const hasChoice = (values: Values): boolean =>
  values.cause !== undefined && values.in !== undefined && (values.of ?? values.in) === values.in;

const common = { type: 'log' as const, width: 12, parameters: {}, time: 'arrived' };

export function causesPanel({ from, owner }: Side): Panel {
  return {
    ...{ ...common, id: 'causes', title: 'Reasons', height: 3, from, columns: [], order: ['-count'], limit: 200 },
    where: { [owner]: { control: 'of' } },
    click: { in: 'name', cause: 'cause' },
  };
}

export function rowsPanel({ from, owner, columns }: Side, values: Values): LogPanel {
  const chosen = hasChoice(values);
  return {
    ...{ ...common, id: 'rows', title: 'Rows', height: 4, from, click: {}, order: ['-_id'], limit: 1000 },
    description: chosen ? `${values.in}: ${values.cause}` : 'The newest first. Click a reason to see only its rows.',
    where: chosen ? { [owner]: { control: 'in' }, _cause: { control: 'cause' } } : { [owner]: { control: 'of' } },
    columns: [
      fieldOf({ name: 'arrived', type: 'TIMESTAMP WITH TIME ZONE' }),
      ...columns.map((name) => fieldOf({ name, type: 'VARCHAR' })),
    ],
  };
}
