import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { FreshetError, messageOf } from '../error.ts';
import { type BodyLimit, bodyOptions, decoderOf, refuseEncoding } from './body.ts';
import type { Context } from './context.ts';

const bodyLimit: BodyLimit = { mebibytes: 1, hint: 'Put long lists of values in a table.' };
const schema = z.strictObject({ sql: z.string(), limit: z.number().optional() });

export function sqlRoute(app: FastifyInstance, { freshet }: Context): void {
  app.post<{ Body: Buffer | undefined }>(
    '/api/v1/sql',
    bodyOptions(bodyLimit),
    async ({ headers, socket, body = Buffer.alloc(0) }, reply) => {
      const hungUp = new AbortController();
      reply.raw.once('close', () => hungUp.abort());
      if (socket.destroyed) hungUp.abort();
      const decode = decoderOf(headers, bodyLimit);
      if (!decode) return refuseEncoding(headers, reply);
      const { sql, limit } = parse(String(await decode(body)));
      const { columns, json, truncated } = await freshet.query(sql, {
        limit,
        interactive: true,
        signal: hungUp.signal,
      });
      reply.header('cache-control', 'no-store').type('application/json');
      return `{"columns":${JSON.stringify(columns)},"rows":${json}${truncated ? ',"truncated":true' : ''}}`;
    },
  );
}

function parse(text: string): z.infer<typeof schema> {
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const subject = issue?.path.length ? `"${issue.path.join('.')}"` : 'the body';
    throw new FreshetError('invalid', `cannot read ${subject}: ${issue?.message ?? messageOf(error)}`, {
      hint: 'Send JSON, as in {"sql": "SELECT 1"}.',
    });
  }
}
