import { isLosslessNumber, isSafeNumber } from 'lossless-json';
import { isObject, type JsonObject } from '../connectors/poll/json.ts';
import type { Draft } from './draft.ts';
import type { Sampled } from './story.ts';
import { yamlFile } from './yaml-file.ts';

const rowsPushed = 3;

/** The expected rows are worked out here, so the test is a check of the views and not a copy of their answers. */
export function testFile({ stream, fields, derived, story, records, views, aliases }: Draft): string {
  const { time, kind, dimensions, measures } = story;
  const used = [time?.column, kind, ...dimensions, ...measures].flatMap((column) => column?.name ?? []);
  const paths = used.map((name) => derived.find((column) => column.name === name)?.path ?? [name]);
  const pushed = records.slice(0, rowsPushed).map((record) => {
    const kept = pruned(record, paths);
    return Object.keys(kept).length > 0
      ? kept
      : pruned(
          record,
          fields.map(({ path }) => path),
        );
  });
  const valuesOf = ({ values }: Sampled): Sampled['values'] => values.slice(0, rowsPushed);
  const numbersOf = (column: Sampled): number[] => valuesOf(column).filter((value) => typeof value === 'number');

  const totals: JsonObject = { [aliases.rows]: pushed.length };
  for (const [column, { avg }] of [...aliases.of].slice(0, 1)) {
    const numbers = numbersOf(column);
    const mean = numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
    totals[avg] = Number.isFinite(mean) ? Number(mean.toPrecision(12)) : null;
  }
  const times = time ? numbersOf(time.column) : [];
  if (times.length > 0) totals[aliases.earliest] = new Date(Math.min(...times)).toISOString();
  const rankings = [...views.by].slice(0, 1).map(([column, view]) => ({
    expect: view,
    rows: [...new Set(valuesOf(column))].map((value) => ({
      [column.name]: value,
      [aliases.rows]: valuesOf(column).filter((other) => other === value).length,
    })),
  }));
  const steps = [{ push: stream, rows: pushed }, { expect: views.totals, rows: [totals] }, ...rankings, 'verify'];
  const comment = '"freshet test" runs this on empty data of its own. The rows are the first of the sample.';
  return yamlFile(comment, { name: 'the first rows are read and summed up', steps }, 3);
}

/** A record with only the fields at these paths. */
function pruned(record: JsonObject, paths: string[][]): JsonObject {
  const entries = Object.entries(record).flatMap(([key, value]) => {
    const inner = paths.filter(([name]) => name?.toLowerCase() === key.toLowerCase()).map((path) => path.slice(1));
    if (inner.length === 0) return [];
    return [[key, isObject(value) && inner.every(({ length }) => length > 0) ? pruned(value, inner) : plain(value)]];
  });
  return Object.fromEntries(entries);
}

/** A number that YAML would round goes as text. */
function plain(value: unknown): unknown {
  if (isLosslessNumber(value)) return isSafeNumber(value.value) ? Number(value.value) : value.value;
  if (Array.isArray(value)) return value.map(plain);
  return isObject(value) ? Object.fromEntries(Object.entries(value).map(([key, one]) => [key, plain(one)])) : value;
}
