import { finished } from 'node:stream/promises';
import type { FastifyInstance } from 'fastify';
import type { Freshet } from '../api.ts';
import { formatOfContentType } from '../formats/format-of.ts';
import { type Format, isEncoding } from '../formats/options.ts';
import type { RowSchema } from '../formats/schema.ts';
import { type BodyLimit, bodyOptions, decoderOf, refuseEncoding } from './body.ts';
import type { Context } from './context.ts';
import { problem, sendProblem } from './problem.ts';

const limit: BodyLimit = { mebibytes: 64, hint: 'Send the rows in several requests, or use freshet load.' };

export function ingestRoutes(app: FastifyInstance, { freshet, stopping }: Context): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));

  // Rows that are being stored get their answer before the server stops, or their sender would repeat them.
  const unanswered = new Set<Promise<unknown>>();
  app.addHook('preClose', async () => void (await Promise.all(unanswered)));

  app.post<{ Params: { name: string }; Headers: { 'idempotency-key'?: string }; Body: Buffer | undefined }>(
    '/api/v1/streams/:name',
    bodyOptions(limit),
    async ({ params: { name }, headers, body = Buffer.alloc(0) }, reply) => {
      if (stopping.aborted) return sendProblem(reply, problem(503, 'the server is stopping'));
      const { 'content-type': type = '' } = headers;
      const decode = decoderOf(headers, limit);
      if (!decode) return refuseEncoding(headers, reply);
      const format = formatOf(freshet, name, type);
      if (!format) {
        const hint = 'Send application/x-ndjson, application/json or text/csv, or text/plain for a declared format.';
        return sendProblem(reply, problem(415, `"${name}" cannot read the content type "${type}"`, hint));
      }

      const charset = format === 'parquet' ? undefined : /;\s*charset\s*=\s*"?([^";\s]*)/i.exec(type)?.[1];
      if (charset !== undefined && !isEncoding(charset))
        return sendProblem(reply, problem(415, `cannot read the charset "${charset}"`, 'Send UTF-8.'));

      const answered = finished(reply.raw).catch(() => undefined);
      unanswered.add(answered);
      void answered.then(() => unanswered.delete(answered));
      const bytes = await decode(body);
      const batch = { bytes, format, origin: 'http', charset: withByteOrder(charset, bytes) };
      return freshet.push(name, batch, headers['idempotency-key']);
    },
  );
}

function formatOf(freshet: Freshet, name: string, contentType: string): Format | undefined {
  const format = formatOfContentType(contentType);
  return format === 'text' ? plainTextFormat(freshet.schemaOf(name)) : format;
}

/** Plain text is read in the format that the stream declares, since log formats have no content type. */
export function plainTextFormat({ options, columns }: RowSchema): Format | undefined {
  return options.format ?? (columns.some((column) => column.name.toLowerCase() === 'line') ? 'text' : undefined);
}

/** Java writes `UTF-16` with the high byte first, and browsers with the low one. The first bytes tell. */
function withByteOrder(charset: string | undefined, bytes: Buffer): string | undefined {
  if (charset?.toLowerCase() !== 'utf-16') return charset;
  return bytes[0] === 0xfe || bytes[0] === 0 ? 'utf-16be' : 'utf-16le';
}
