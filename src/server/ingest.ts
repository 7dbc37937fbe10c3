import { finished } from 'node:stream/promises';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { FastifyInstance } from 'fastify';
import type { Freshet } from '../api.ts';
import { FreshetError, messageOf } from '../error.ts';
import { formatOfContentType } from '../formats/format-of.ts';
import type { Format } from '../formats/options.ts';
import type { Context } from './context.ts';
import { problem, sendProblem } from './problem.ts';

/** For a body as it is sent, and again once it is decompressed. */
const BODY_LIMIT = 64 * 2 ** 20;

const decoders = new Map<string, (body: Buffer) => Buffer | Promise<Buffer>>([
  ['identity', (body) => body],
  ['gzip', decompress],
]);

export function ingestRoutes(app: FastifyInstance, { freshet, stopping }: Context): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));

  // Rows that are being stored get their answer before the server stops, or their sender would repeat them.
  const unanswered = new Set<Promise<unknown>>();
  app.addHook('preClose', async () => void (await Promise.all(unanswered)));

  app.post<{ Params: { name: string }; Body: Buffer | undefined }>(
    '/api/v1/streams/:name',
    {
      bodyLimit: BODY_LIMIT,
      errorHandler(error, _request, reply) {
        if (error.code !== 'FST_ERR_CTP_BODY_TOO_LARGE') throw error;
        // The rest is read and dropped. Hanging up instead would give the sender a broken pipe, and no reason.
        reply.removeHeader('connection');
        throw tooLarge();
      },
    },
    async ({ params: { name }, headers, body = Buffer.alloc(0) }, reply) => {
      if (stopping.aborted) return sendProblem(reply, problem(503, 'the server is stopping'));
      const { 'content-type': type = '', 'content-encoding': encoding = 'identity' } = headers;
      const decode = decoders.get(encoding.toLowerCase());
      if (!decode) return sendProblem(reply, problem(415, `cannot read the encoding "${encoding}"`, 'Use gzip.'));
      const format = formatOf(freshet, name, type);
      if (!format) {
        const hint = 'Send application/x-ndjson, application/json or text/csv, or text/plain for a declared format.';
        return sendProblem(reply, problem(415, `"${name}" cannot read the content type "${type}"`, hint));
      }

      const answered = finished(reply.raw).catch(() => undefined);
      unanswered.add(answered);
      void answered.then(() => unanswered.delete(answered));
      return freshet.push(name, { bytes: await decode(body), format, origin: 'http' });
    },
  );
}

/** Plain text is read in the format that the stream declares, since log formats have no content type. */
function formatOf(freshet: Freshet, name: string, contentType: string): Format | undefined {
  const format = formatOfContentType(contentType);
  if (format !== 'text') return format;
  const { options, columns } = freshet.schemaOf(name);
  return options.format ?? (columns.some((column) => column.name.toLowerCase() === 'line') ? 'text' : undefined);
}

async function decompress(body: Buffer): Promise<Buffer> {
  try {
    return await promisify(gunzip)(body, { maxOutputLength: BODY_LIMIT, chunkSize: 2 ** 18 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge();
    throw new FreshetError('invalid', `the body is not valid gzip: ${messageOf(error)}`);
  }
}

function tooLarge(): FreshetError {
  return new FreshetError('too_large', `the body holds more than ${BODY_LIMIT / 2 ** 20} MiB`, {
    hint: 'Send the rows in several requests, or use freshet load.',
  });
}
