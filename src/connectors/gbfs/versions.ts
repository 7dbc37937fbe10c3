import { FreshetError } from '../../error.ts';
import type { Column } from '../../sql/database.ts';
import { isObject, type JsonObject } from '../poll/json.ts';

/** Where each feed keeps its records. */
const lists = 'stations bikes vehicles vehicle_types plans alerts regions rental_hours calendars versions'.split(' ');

/** Version 3's fields, and how each is put in version 2.3. */
const renamed: [from: string, to: string, convert?: (value: unknown) => unknown][] = [
  ['num_vehicles_available', 'num_bikes_available'],
  ['num_vehicles_disabled', 'num_bikes_disabled'],
  ['vehicle_id', 'bike_id'],
  ['eco_labels', 'eco_label'],
  ['languages', 'language', (languages) => (Array.isArray(languages) ? languages[0] : languages)],
  ['vehicle_types_capacity', 'vehicle_capacity', countsByType],
  ['vehicle_docks_capacity', 'vehicle_type_capacity', countsByType],
];

export function recordsOfFeed(data: JsonObject): unknown[] {
  const zones = isObject(data.geofencing_zones) && data.geofencing_zones.features;
  const records = [...lists.map((name) => data[name]), zones].find(Array.isArray);
  if (records) return records;
  if ('system_id' in data) return [data];
  throw new FreshetError('invalid', 'the feed has no list of records, such as data.stations');
}

/** Paris spells it in its own way. */
export function lastUpdated(document: JsonObject): unknown {
  return document.last_updated ?? document.lastUpdatedOther;
}

/** Adds version 2.3's fields to a record of any version, and makes translated texts plain. */
export function asVersion2(record: unknown, reading: { language: string | undefined; columns: Column[] }): unknown {
  if (!isObject(record)) return record;
  const fields = { ...record };
  for (const [name, value] of Object.entries(record)) {
    if (Array.isArray(value) && isTranslated(name, value)) fields[name] = plainText(value, reading.language);
  }
  for (const [from, to, convert] of renamed) {
    if (from in fields) fields[to] ??= convert ? convert(fields[from]) : fields[from];
  }
  // A time column takes either spelling, but a column of numbers needs the seconds that version 2.3 has.
  for (const name of ['last_reported', 'last_updated']) {
    const time = fields[name];
    if (typeof time !== 'string' || !/^\d{4}-/.test(time) || Number.isNaN(Date.parse(time))) continue;
    const type = reading.columns.find((column) => column.name.toLowerCase() === name)?.type ?? '';
    if (/^(U?(BIG|HUGE)?INT|DOUBLE|DECIMAL)/.test(type)) fields[name] = Math.floor(Date.parse(time) / 1000);
  }
  return fields;
}

function isTranslated(name: string, list: unknown[]): list is JsonObject[] {
  if (list.length === 0) return /^(name|short_name|description|summary)$/.test(name);
  return list.every((item) => isObject(item) && 'text' in item && 'language' in item);
}

function plainText(translations: JsonObject[], language: string | undefined): unknown {
  const filled = translations.filter(({ text }) => text !== '');
  const preferred = filled.find((item) => `${item.language}-`.toLowerCase().startsWith(`${language}-`.toLowerCase()));
  return (preferred ?? filled[0] ?? translations[0])?.text ?? null;
}

function countsByType(capacities: unknown): unknown {
  if (!Array.isArray(capacities)) return capacities;
  const pairs = capacities
    .filter(isObject)
    .flatMap(({ vehicle_type_ids: ids, count }) => [ids].flat().map((id) => [id, count]));
  return Object.fromEntries(pairs);
}
