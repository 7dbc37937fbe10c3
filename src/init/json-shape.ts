// Finds the records inside a JSON document, of which only the start may be at hand.
import { skipMark, skipSpace } from '../formats/framing/bytes.ts';
import { OPEN_ARRAY, OPEN_OBJECT, parsed, partsOf, valueEnd } from '../formats/framing/json-syntax.ts';

export interface RecordList {
  /** A JSON Pointer to it. */
  pointer: string;
  records: Buffer[];
}

const deepest = 5;
const listNames = /\/(data|features|items|records|results|rows|stations|value|events|hits)$/i;

/** The longest list of objects in a text that is one object. Without one, the text's own values are the records. */
export function nestedRecords(text: Buffer, pointer: string | undefined): RecordList | undefined {
  const start = skipSpace(text, skipMark(text, 0));
  if (text[start] !== OPEN_OBJECT) return undefined;
  const end = valueEnd(text, start);
  if (pointer === undefined && end >= 0 && skipSpace(text, end) < text.length) return undefined;
  const lists = [...listsIn(text, start, '')];
  if (pointer !== undefined) return lists.find((list) => list.pointer === pointer);
  return lists
    .filter((list) => list.records.length > (listNames.test(list.pointer) ? 0 : 1))
    .sort((a, b) => b.records.length - a.records.length)[0];
}

function* listsIn(text: Buffer, start: number, pointer: string): Generator<RecordList> {
  const parts = text[start] === OPEN_ARRAY || text[start] === OPEN_OBJECT ? [...partsOf(text, start)] : [];
  if (text[start] === OPEN_ARRAY) {
    const objects = parts.filter(([from]) => text[from] === OPEN_OBJECT);
    yield { pointer, records: objects.map((span) => text.subarray(...span)) };
  } else if (pointer.split('/').length <= deepest) {
    for (const span of parts.filter((_, at) => at % 2 === 0)) {
      const key = String(parsed(text.subarray(...span)));
      // The value may be cut off, and is then not among the parts.
      const value = skipSpace(text, skipSpace(text, span[1]) + 1);
      yield* listsIn(text, value, `${pointer}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`);
    }
  }
}
