import { z } from 'zod';
import type { ReadOptions, Result } from '../../api.ts';
import { digestOf } from '../../digest.ts';
import { FreshetError } from '../../error.ts';
import { jsonObject } from '../../sql/json.ts';
import type { Core } from '../core.ts';
import { type Keyset, readingOf } from '../reading.ts';
import { joinRows, maxResultRows, resultOf } from '../results.ts';
import { typedValue } from '../selection/values.ts';
import { placeSql, rowsAfter } from './keyset.ts';

const keysetPlace = z.strictObject({ order: z.string(), values: z.array(z.string().nullable()) });
const places = z.union([keysetPlace, z.strictObject({ held: z.string(), offset: z.int().min(0) })]);

type Place = z.infer<typeof places>;

/** Proxies refuse URLs of a few thousand characters. */
const maxPlaceLength = 2000;

/** A page of rows. Following `next` gives each row once, while rows come, change and go. */
export async function readPage(core: Core, name: string, options: ReadOptions): Promise<Result> {
  const { views, heldPages } = core;
  const { limit = maxResultRows, after, paged = options.limit !== undefined } = options;
  if (!(Number.isSafeInteger(limit) && limit > 0))
    throw new FreshetError('invalid', 'the limit must be a positive whole number');
  const subject = name.toLowerCase();
  const place = after === undefined ? undefined : decode(after);
  if (place && 'held' in place)
    return views.read([], (_, connection) => heldPages.page(connection, subject, place, limit, encode));

  const reading = await readingOf(core, name, options);
  const { columns, keyset } = reading;
  const rest = place && (await restAfter(core, keyset, place));
  const sorted = keyset && placeSql(keyset.terms);
  // JSON holds no control character as it is, so one can set the last row's place apart.
  const last =
    sorted && ` || CASE WHEN row_number() OVER () = ${limit} THEN chr(2) || ${sorted.json('_id')} ELSE '' END`;
  return views.read(reading.ids, async (snapshot, connection) => {
    const rows = keyset ? keyset.rows(snapshot, sorted?.value as string, rest) : reading.rows(snapshot);
    const found = await joinRows(connection, rows, jsonObject(columns) + (last ?? ''), { limit });
    const [text = '', values] = found.text.split('\u0002');
    if (!found.more || !paged) return resultOf(columns, text);
    const next = keyset && values && encode({ order: orderOf(keyset), values: JSON.parse(values) });
    if (next && next.length <= maxPlaceLength) return resultOf(columns, text, next);
    const start = await heldPages.hold(connection, subject, rows, columns);
    return heldPages.page(connection, subject, start, limit, encode);
  });
}

/** An edit may give a place another meaning. */
const orderOf = ({ terms, meaning }: Keyset): string => digestOf([terms, meaning]);

async function restAfter(
  { blueprint }: Core,
  keyset: Keyset | undefined,
  { order, values }: z.infer<typeof keysetPlace>,
): Promise<{ where: string; from?: number }> {
  if (!keyset || order !== orderOf(keyset) || values.length !== keyset.terms.length) {
    throw new FreshetError('expired', 'the page before was read in another order, or before an edit', {
      hint: 'Start again from the first page.',
    });
  }
  const typed: (string | null)[] = [];
  for (const [index, { type }] of keyset.terms.entries()) {
    const text = values[index] ?? null;
    typed.push(text === null ? null : await typedValue(blueprint.syntax, text, type, 'the place of a page'));
  }
  const [first] = keyset.terms;
  const skips = first?.field === keyset.sequence && !first?.descending && /^\d{1,15}$/.test(values[0] ?? '');
  return { where: rowsAfter(keyset.terms, typed), from: skips ? Number(values[0]) : undefined };
}

function encode(place: Place): string {
  return Buffer.from(JSON.stringify(place)).toString('base64url');
}

function decode(text: string): Place {
  try {
    return places.parse(JSON.parse(Buffer.from(text, 'base64url').toString()));
  } catch {
    throw new FreshetError('invalid', `${JSON.stringify(text)} is not the place of a page`, {
      hint: 'Follow the "next" of the page before.',
    });
  }
}
