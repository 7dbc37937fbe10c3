import { FreshetError } from '../../error.ts';
import { formatOfContentType, formatOfPath } from '../../formats/format-of.ts';
import type { Format } from '../../formats/options.ts';
import type { RowSchema } from '../../formats/schema.ts';
import type { Source, SourceContext } from '../source-connector.ts';
import type { Reply } from './client.ts';
import type { PollOptions } from './connector.ts';
import { decodeText, splitJson } from './json.ts';
import { Poller } from './poller.ts';
import { jsonRecords, type Records } from './records.ts';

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
  const { encoding, records } = schema.options;
  if (format === 'json') return jsonRecords(splitJson(decodeText(body, encoding), records));
  if (mirror || format === 'parquet' || /16/.test(encoding ?? '')) {
    return { identities: [body], batch: (_, origin) => ({ bytes: body, format, origin }) };
  }
  return lineRecords(body, format, schema);
}

/** Many servers call everything plain text, so that counts for least. */
function formatOf({ contentType }: Reply, url: URL, { options, columns }: RowSchema): Format {
  if (options.format) return options.format;
  if (options.records) return 'json';
  const served = formatOfContentType(contentType);
  if (served && served !== 'text') return served;
  return formatOfPath(url.pathname) ?? (served && columns.some(({ name }) => /^line$/i.test(name)) ? served : 'json');
}

/** Latin-1 maps each byte to one character, so lines are put together again exactly as they came. */
function lineRecords(body: Buffer, format: Format, { options, columns }: RowSchema): Records {
  // A line break belongs to a cell only inside quotes that open the cell.
  const record = format === 'csv' ? /(?:(?<=^|[,;|\t]) *"[^"]*(?:""[^"]*)*"|[^\n])+/gm : /[^\n]+/g;
  const lines = (body.toString('latin1').match(record) ?? []).filter((line) => line !== '\r');
  const names = columns.map(({ name }) => Buffer.from(name.toLowerCase()).toString('latin1').toLowerCase());
  const naming = (line: string): number => {
    const cells = line
      .toLowerCase()
      .replace('\xef\xbb\xbf', '')
      .split(/[,;|\t]/);
    return cells.filter((cell) => names.includes(cell.replaceAll('"', '').trim())).length;
  };
  // Every batch needs the header, which is the line that names most columns, and any title above it.
  const scores = format === 'csv' && options.header !== false ? lines.slice(0, 20).map(naming) : [];
  const header = lines.splice(0, scores.indexOf(Math.max(...scores)) + 1);
  return {
    identities: lines,
    batch(indexes, origin) {
      const text = [...header, ...indexes.map((index) => lines[index]), ''].join('\n');
      return { bytes: Buffer.from(text, 'latin1'), format, origin };
    },
  };
}
