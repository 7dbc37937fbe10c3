import { FreshetError } from '../../error.ts';
import { formatOfContentType, formatOfPath } from '../../formats/format-of.ts';
import type { Format } from '../../formats/options.ts';
import { Records as DocumentRecords } from '../../formats/records.ts';
import type { RowSchema } from '../../formats/schema.ts';
import type { Source, SourceContext } from '../source-connector.ts';
import type { Reply } from './client.ts';
import type { PollOptions } from './connector.ts';
import { isObject, parseJson } from './json.ts';
import { Poller } from './poller.ts';
import { jsonRecords, type Records } from './records.ts';

const newline = Buffer.from('\n');

export function pollUrl(options: PollOptions, context: SourceContext): Source {
  const url = new URL(options.url);
  return new Poller(options, context, async (client, conditions) => {
    const reply = await client.get(url, conditions);
    return reply && { records: recordsOf(reply, url, context), conditions: reply.conditions };
  });
}

function recordsOf(reply: Reply, url: URL, { schema, mirror }: SourceContext): Records {
  const { body } = reply;
  const format = formatOf(reply, url, schema);
  const start = body.toString('utf8', 0, 256).trimStart();
  if (/^<(!doctype|html|head|body|h1|\?xml)/i.test(start) && (format !== 'text' || mirror)) {
    throw new FreshetError('failed', `the reply is a web page, not ${format}`);
  }
  if (start === '' && body.length < 256) {
    if (mirror) throw new FreshetError('failed', 'the reply is empty');
    return jsonRecords([]);
  }
  if (format === 'parquet') return { identities: [body], batch: (_, origin) => ({ bytes: body, format, origin }) };
  const document = new DocumentRecords({ bytes: body, format, origin: 'the reply' }, schema);
  if (format === 'json') requireWholeJson(document);
  return mirror ? whole(document) : takenApart(document);
}

/** Many servers call everything plain text, so that counts for least. */
function formatOf({ contentType }: Reply, url: URL, { options, columns }: RowSchema): Format {
  if (options.format) return options.format;
  if (options.records) return 'json';
  const served = formatOfContentType(contentType);
  if (served && served !== 'text') return served;
  return formatOfPath(url.pathname) ?? (served && columns.some(({ name }) => /^line$/i.test(name)) ? served : 'json');
}

/** A bad record costs only itself. But a bad last line means that the rest may be missing, and `{}` that all is. */
function requireWholeJson(document: DocumentRecords): void {
  const { count, framing } = document;
  if (count === 0 || (count > 1 && framing.record !== undefined)) return;
  const last = parseJson(document.at(count - 1).toString());
  if (count === 1 && !(isObject(last) && Object.keys(last).length > 0)) {
    throw new FreshetError('invalid', 'the reply has no records');
  }
}

function whole({ bytes, format, framing }: DocumentRecords): Records {
  return { identities: [bytes, JSON.stringify(framing)], batch: (_, origin) => ({ bytes, format, origin, framing }) };
}

/** Some records are read as they would be among all: with the reply's header, order of dates and decimal mark. */
function takenApart(document: DocumentRecords): Records {
  const records = Array.from({ length: document.count }, (_, index) => document.at(index));
  const { line, record, ...unnumbered } = document.framing;
  return {
    identities: records,
    batch(indexes, origin) {
      if (indexes.length === records.length) return whole(document).batch(indexes, origin);
      const bytes = Buffer.concat(indexes.flatMap((index) => [records[index] as Buffer, newline]));
      return { bytes, format: document.format, origin, framing: unnumbered };
    },
  };
}
