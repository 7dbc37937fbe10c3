// JSON lines pass as they are. Arrays and pretty-printed values are rewritten to one record a line.
import { FreshetError } from '../../error.ts';
import type { RowSchema } from '../schema.ts';
import { CR, LF, lineEnd, skipMark, skipSpace } from './bytes.ts';
import type { Cut, CutLimits, Framing } from './framing.ts';
import { CLOSE_ARRAY, follow, OPEN_ARRAY, OPEN_OBJECT, parsed, partsOf, skipCommas, valueEnd } from './json-syntax.ts';
import { afterWholeLines, cutAt } from './lines.ts';

type Span = [start: number, end: number];

export function cutJson(
  bytes: Buffer,
  framing: Framing,
  limits: CutLimits,
  schema: RowSchema,
  origin: string,
): Cut | undefined {
  const pointer = schema.options.records;
  if (pointer !== undefined) return cutDocuments(bytes, framing, pointer, origin);
  const layout = framing.layout ?? layoutOf(bytes, limits.atEnd, origin);
  if (layout === 'lines') return cutAt(bytes, afterWholeLines(bytes, limits), { ...framing, layout });
  return layout && cutValues(bytes, { ...framing, layout }, limits, origin);
}

/** A broken first line of JSON lines must not pass for the start of a document. Undefined until it can be told. */
function layoutOf(bytes: Buffer, atEnd: boolean, origin: string): 'lines' | 'values' | undefined {
  const start = skipSpace(bytes, skipMark(bytes, 0));
  if (start === bytes.length) return undefined;
  if (/^<(!doctype|html|\?xml)/i.test(bytes.toString('latin1', start, start + 9))) {
    throw new FreshetError('invalid', `${origin} is HTML or XML, not JSON`);
  }
  const end = lineEnd(bytes, start);
  const second = skipSpace(bytes, end);
  const secondOpens = bytes[second] === OPEN_OBJECT || bytes[second] === OPEN_ARRAY;
  if (bytes[start] === OPEN_ARRAY) {
    const continues = /[[,]\s*$/.test(bytes.toString('latin1', Math.max(start, end - 100), end));
    return secondOpens && !continues ? 'lines' : 'values';
  }
  if (bytes[start] !== OPEN_OBJECT || parsed(bytes.subarray(start, end)) !== undefined) return 'lines';
  if (second === bytes.length) return atEnd ? 'lines' : undefined;
  const indented = bytes[second - 1] !== LF;
  const continues = '",}'.includes(bytes.toString('latin1', second, second + 1));
  return (indented || continues) && valueEnd(bytes.subarray(0, end), start) < 0 ? 'values' : 'lines';
}

function cutValues(bytes: Buffer, framing: Framing, { atEnd, count }: CutLimits, origin: string): Cut | undefined {
  const spans: Span[] = [];
  let inArray = framing.layout === 'array';
  let at = skipCommas(bytes, skipMark(bytes, 0));
  // An open array keeps its last element back, so that the end of a file that is cut off there is noticed.
  let taken = { count: 0, at: 0, inArray };
  for (; at < bytes.length; at = skipCommas(bytes, at)) {
    if (bytes[at] === (inArray ? CLOSE_ARRAY : OPEN_ARRAY)) {
      inArray = !inArray;
      at++;
    } else {
      taken = { count: spans.length, at, inArray };
      if (spans.length === count) break;
      const end = valueEnd(bytes, at);
      if (end < 0) break;
      spans.push([at, end]);
      at = end;
    }
  }
  if (at >= bytes.length && !inArray) taken = { count: spans.length, at: bytes.length, inArray };
  else if (atEnd && taken.count !== count) throw cutOff(origin);
  if (count !== undefined && taken.count < count && !atEnd) return undefined;
  return rewritten(bytes, spans.slice(0, taken.count), taken.at, framing, taken.inArray ? 'array' : 'values');
}

function cutDocuments(bytes: Buffer, framing: Framing, pointer: string, origin: string): Cut {
  const spans: Span[] = [];
  let at = skipSpace(bytes, skipMark(bytes, 0));
  while (at < bytes.length || (spans.length === 0 && framing.first && skipSpace(bytes, 0) === bytes.length)) {
    const end = valueEnd(bytes, at);
    if (end < 0 && (bytes[at] === OPEN_OBJECT || bytes[at] === OPEN_ARRAY)) throw cutOff(origin);
    const start = follow(bytes, at, pointer) ?? bytes.length;
    if (bytes[start] === OPEN_ARRAY) for (const span of partsOf(bytes, start)) spans.push(span);
    else if (bytes[start] === OPEN_OBJECT) spans.push([start, valueEnd(bytes, start)]);
    else {
      throw new FreshetError('invalid', `${origin} has no records at "${pointer}"`, {
        hint: 'The option records is a JSON Pointer to an array of objects.',
      });
    }
    at = skipSpace(bytes, end);
  }
  return rewritten(bytes, spans, bytes.length, framing, 'values');
}

function cutOff(origin: string): FreshetError {
  return new FreshetError('invalid', `${origin} is not valid JSON: it ends before all its brackets and quotes close`);
}

function rewritten(bytes: Buffer, spans: Span[], consumed: number, framing: Framing, layout: 'values' | 'array'): Cut {
  const records = Buffer.allocUnsafe(spans.reduce((size, [start, end]) => size + end - start + 1, 0));
  let size = 0;
  for (const [start, end] of spans) {
    for (let at = start; at < end; at++) {
      const byte = bytes[at] as number;
      // A tab is white space between tokens and a mistake inside a string, just as a line break is.
      records[size++] = byte === LF || byte === CR ? 0x09 : byte;
    }
    records[size++] = LF;
  }
  const { record = 1, first, ...kept } = framing;
  const next = { ...kept, layout, record: record + spans.length, ...(first && spans.length === 0 && { first }) };
  return { records, framing: { ...framing, record }, consumed, next };
}
