import { isNumeric } from '../sql/types.ts';
import { type Body, timeOf } from './bodies.ts';
import type { Field, Marks, Place } from './model.ts';
import { wordsOf } from './names.ts';
import type { Relation } from './relation.ts';
import type { Roles } from './roles.ts';
import type { PanelSpec } from './schema.ts';
import { streetsOf } from './streets.ts';

type Spec = PanelSpec<'map'>;

const mostDetails = 6;
/** A stream has no end, so its map shows the newest rows. */
const newestEvents = { order: ['-_id'], limit: 10_000 };
const markKeys = [['lat', 'lon'], ['cell'], ['start', 'end']] as const;

export function mapBody(spec: Spec, roles: Roles): Body | undefined {
  const { relation, notes } = roles;
  const placed = marksOf(spec, roles);
  const rest = roles.besides(relation.columns, placed ? fieldsOf(placed) : []);
  // An amount of a group is worth showing unasked. One of an event may be anything.
  const amount = relation.measures.find(
    (field) => rest.includes(field) && (field.additive || placed?.kind === 'cells'),
  );
  const size = roles.optional('size', spec.size, 'a number', spec.color ? undefined : amount);
  const color = roles.optional('color', spec.color, 'a single value', placed?.kind === 'cells' ? amount : undefined);
  const likely = rest.slice(0, mostDetails);
  const details = spec.details === undefined ? likely : roles.many('details', spec.details, 'anything', []);
  const streets = streetsOf(spec.streets, notes);
  const { pick, bounds, outlines } = spec;
  if (bounds && (bounds[1] >= bounds[3] || bounds[0] === bounds[2]))
    notes.value(['bounds'], 'these bounds hold no area', 'write [west, south, east, north]');
  if (placed?.kind === 'cells' && spec.size && size) notes.key(['size'], 'a cell has its own size', 'use "color"');
  if (!placed || !details) return undefined;
  const marks = placed.kind === 'cells' ? placed : { ...placed, size };
  const rows = relation.appendOnly ? newestEvents : { order: [] };
  const look = { color, details, pick, bounds, outlines, streets };
  return { type: 'map', marks, ...look, time: timeOf(relation), width: 6, height: 5, ...rows };
}

/** The places in each row: pairs such as `pickup_lat` and `pickup_lon`, or else geohashes. */
export function placesOf({ columns, geohashes }: Relation): Place[] {
  const around = (field: Field, pattern: RegExp): string | undefined => {
    const words = wordsOf(field.name);
    const others = words.filter((word) => !pattern.test(word));
    return isNumeric(field.type) && others.length < words.length ? others.join(' ') : undefined;
  };
  const pairs = columns.flatMap((lat) => {
    const prefix = around(lat, /^lat(itude)?$/);
    const lon = columns.find(
      (column) => prefix !== undefined && around(column, /^(lon|lng|long|longitude)$/) === prefix,
    );
    return lon ? [{ lat, lon }] : [];
  });
  return pairs.length > 0 ? pairs : geohashes.map((cell) => ({ cell }));
}

function marksOf(spec: Spec, roles: Roles): Marks | undefined {
  const { relation, notes } = roles;
  const [written, rival] = markKeys.flatMap((keys) => keys.find((key) => spec[key] !== undefined) ?? []);
  if (rival) {
    notes.key(
      [rival],
      `"${rival}" does not go with "${written}"`,
      'give "lat" and "lon", "cell", or "start" and "end"',
    );
    return undefined;
  }
  const cells = relation.columns.filter(({ name, type }) => type === 'VARCHAR' && wordsOf(name).includes('cell'));
  const [first, second] = placesOf({
    ...relation,
    geohashes: relation.geohashes.length > 0 ? relation.geohashes : cells,
  });
  if (written === 'cell') {
    const cell = roles.one('cell', spec.cell, 'text', undefined);
    return cell && { kind: 'cells', cell };
  }
  if (written === 'lat' || written === 'lon') {
    const pair = first && 'lat' in first ? first : undefined;
    const lat = roles.one('lat', spec.lat, 'a number', pair?.lat);
    const lon = roles.one('lon', spec.lon, 'a number', pair?.lon);
    return lat && lon && { kind: 'points', lat, lon };
  }
  if (written) {
    const [start, end] = [placeAt('start', spec, roles), placeAt('end', spec, roles)];
    return start && end && { kind: 'routes', ends: [start, end] };
  }
  if (first && second && leadsAway(first, second)) return { kind: 'routes', ends: [first, second] };
  if (first) return 'cell' in first ? { kind: 'cells', ...first } : { kind: 'points', ...first };
  notes.lack(
    `no columns of "${relation.name}" are obvious places`,
    'add "lat" and "lon", "cell", or "start" and "end"',
  );
  return undefined;
}

/** Two places may as well be a least and a greatest, or one geohash at two lengths. */
function leadsAway(start: Place, end: Place): boolean {
  const says = (place: Place, pattern: RegExp): boolean =>
    wordsOf(('cell' in place ? place.cell : place.lat).name).some((word) => pattern.test(word));
  return says(start, /^(start|from|origin|source|src|pickup)$/) || says(end, /^(end|to|dest|destination|dst|dropoff)$/);
}

function placeAt(key: 'start' | 'end', spec: Spec, roles: Roles): Place | undefined {
  const written = spec[key];
  if (written === undefined) {
    roles.notes.lack(`"${key}" is missing`, 'a route needs both "start" and "end"');
    return undefined;
  }
  if (typeof written === 'string') {
    const cell = roles.find([key], written, 'text');
    return cell && { cell };
  }
  const [lat, lon] = written.map((name, index) => roles.find([key, index], name, 'a number'));
  return lat && lon && { lat, lon };
}

function fieldsOf(marks: Marks): Field[] {
  const places = marks.kind === 'routes' ? marks.ends : [marks];
  return places.flatMap((place) => ('cell' in place ? [place.cell] : [place.lat, place.lon]));
}
