// A tracker finds what has changed for subscribers, as the JSON of their events.
import type { Column } from '../../sql/database.ts';
import { jsonObject } from '../../sql/json.ts';
import type { NamedReading, Reading } from '../reading.ts';

/** With `anew`, every subscriber needs the snapshot, since the change is not known. */
export interface Update {
  reading: NamedReading;
  change?: string;
  snapshot?: string;
  anew: boolean;
  /** The rows are from an earlier refresh, so another poll is due. */
  behind?: boolean;
}

export interface Tracker {
  poll(wantsSnapshot: boolean): Promise<Update>;
  close(): Promise<void>;
}

const id: Column = { name: '_id', type: 'VARCHAR' };

/** SQL for a row's JSON and for its key's. */
export function encodings({ columns, key }: Reading): { row: string; key: string; hidden: boolean } {
  const hidden = key[0] === id.name;
  const all = hidden ? [...columns, id] : columns;
  return {
    row: jsonObject(all),
    key: jsonObject(key.map((name) => all.find((column) => column.name === name) as Column)),
    hidden,
  };
}

export const snapshotOf = ({ columns, key }: Reading, rows: string): string =>
  `{"columns":${JSON.stringify(columns)},"key":${JSON.stringify(key)},"rows":[${rows}]}`;

export const changeOf = (upsert: string, remove: string): string | undefined =>
  upsert || remove ? `{"upsert":[${upsert}],"remove":[${remove}]}` : undefined;
