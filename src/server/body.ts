// Request bodies arrive as bytes, and may be gzip.
import type { IncomingHttpHeaders } from 'node:http';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { FastifyReply, RouteShorthandOptions } from 'fastify';
import { FreshetError, messageOf } from '../error.ts';
import { problem, sendProblem } from './problem.ts';

/** For a body as it is sent, and again once it is decompressed. */
export interface BodyLimit {
  mebibytes: number;
  hint: string;
}

export function bodyOptions(limit: BodyLimit): RouteShorthandOptions {
  return {
    bodyLimit: limit.mebibytes * 2 ** 20,
    errorHandler(error, _request, reply) {
      if (error.code !== 'FST_ERR_CTP_BODY_TOO_LARGE') throw error;
      // The rest is read and dropped. Hanging up instead would give the sender a broken pipe, and no reason.
      reply.removeHeader('connection');
      throw tooLarge(limit);
    },
  };
}

export function decoderOf(
  headers: IncomingHttpHeaders,
  limit: BodyLimit,
): ((body: Buffer) => Promise<Buffer>) | undefined {
  const encoding = headers['content-encoding']?.toLowerCase() ?? 'identity';
  if (encoding === 'gzip') return (body) => decompress(body, limit);
  return encoding === 'identity' ? async (body) => body : undefined;
}

export function refuseEncoding(headers: IncomingHttpHeaders, reply: FastifyReply): FastifyReply {
  return sendProblem(reply, problem(415, `cannot read the encoding "${headers['content-encoding']}"`, 'Use gzip.'));
}

async function decompress(body: Buffer, limit: BodyLimit): Promise<Buffer> {
  try {
    return await promisify(gunzip)(body, { maxOutputLength: limit.mebibytes * 2 ** 20, chunkSize: 2 ** 18 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(limit);
    throw new FreshetError('invalid', `the body is not valid gzip: ${messageOf(error)}`);
  }
}

function tooLarge({ mebibytes, hint }: BodyLimit): FreshetError {
  return new FreshetError('too_large', `the body holds more than ${mebibytes} MiB`, { hint });
}
