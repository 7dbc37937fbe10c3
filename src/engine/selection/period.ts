import type { Period } from '../../api.ts';
import { FreshetError } from '../../error.ts';
import type { Interval } from '../../plan/interval.ts';
import type { Shape } from '../../plan/stages.ts';
import { slideAndSize } from '../../plan/windows.ts';
import { identifier, timestampLiteral } from '../../sql/quote.ts';
import { isTemporal } from '../../sql/types.ts';
import { requireType, type StoredColumn } from './columns.ts';

/** Epoch milliseconds, or infinite where it is open. */
export interface Bounds {
  since: number;
  until: number;
  /** How often `since` moves. */
  stepMs: number;
}

/** A live range moves in this many steps to its length, so that its rows are not read again all the time. */
const stepsPerRange = 300;
/** The years 1 to 9999. */
const [earliest, latest] = [-62_135_596_800_000, 253_402_300_799_999];

export function boundsOf({ since, until, lastMs }: Period, present: () => number): Bounds {
  const end = parseTime(until, 'until') ?? Infinity;
  if (lastMs === undefined) return { since: parseTime(since, 'since') ?? -Infinity, until: end, stepMs: Infinity };
  if (since !== undefined) throw new FreshetError('invalid', 'a range has a start or a length, not both');
  const stepMs = Math.max(1, Math.ceil(lastMs / stepsPerRange / 1000)) * 1000;
  const start = Math.floor(present() / stepMs) * stepMs - lastMs;
  return { since: start < earliest ? -Infinity : start, until: end, stepMs };
}

function parseTime(text: string | undefined, name: string): number | undefined {
  if (text === undefined) return undefined;
  const ms = /^\d{4}-\d\d-\d\dT.+(Z|[+-]\d\d:\d\d)$/i.test(text) ? Date.parse(text) : NaN;
  if (ms >= earliest && ms <= latest) return ms;
  throw new FreshetError('invalid', `"${name}" must be a time with its zone, and ${JSON.stringify(text)} is not`, {
    hint: 'Write it as 2026-01-31T12:00:00Z.',
  });
}

/** SQL for the parameter `since` or `until`. An open end leaves it to its DEFAULT, if it has one. */
export function boundParameter(bounds: Bounds, name: string, required: boolean): string | undefined {
  if (name !== 'since' && name !== 'until') return undefined;
  if (Number.isFinite(bounds[name])) return timestampLiteral(bounds[name]);
  return required ? `TIMESTAMPTZ '${name === 'since' ? '-' : ''}infinity'` : undefined;
}

const day: Interval = { months: 0, days: 1, ms: 0 };

/** Conditions for each end of a range. A window or a day is within it if any part of it is. */
export function boundConditions(
  { since, until }: Bounds,
  column: StoredColumn,
  window: Shape['window'],
): { since?: string; until?: string } {
  requireType(column, isTemporal, 'a range needs a column of times');
  const size = window && slideAndSize(window.spec)?.size;
  const reach = {
    back: column.type === 'DATE' ? day : column.field === window?.fields.start ? size : undefined,
    on: column.field === window?.fields.end ? size : undefined,
  };
  const time = (ms: number): string => `${timestampLiteral(ms)}${column.type.includes('ZONE') ? '' : '::TIMESTAMP'}`;
  const interval = ({ months, days, ms }: Interval): string =>
    `INTERVAL '${months ? `${months} months` : days ? `${days} days` : `${ms} milliseconds`}'`;
  const name = identifier(column.field);
  return {
    since: Number.isFinite(since)
      ? `${name} >${reach.back || reach.on ? '' : '='} ${time(since)}${reach.back ? ` - ${interval(reach.back)}` : ''}`
      : undefined,
    until: Number.isFinite(until) ? `${name} < ${time(until)}${reach.on ? ` + ${interval(reach.on)}` : ''}` : undefined,
  };
}
