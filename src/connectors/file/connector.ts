import { z } from 'zod';
import { FreshetError } from '../../error.ts';
import type { SourceConnector } from '../source-connector.ts';

const options = z.strictObject({
  path: z
    .string()
    .min(1)
    .describe("A file or a glob, such as 'logs/*.jsonl', relative to the project. Files that end in .gz are inflated."),
  mirror: z
    .union([z.boolean(), z.stringbool()])
    .default(false)
    .describe(
      'Whether a table holds exactly what one file holds, so that a key that leaves the file leaves the table. The default is false.',
    ),
});

export const file: SourceConnector<typeof options> = {
  options,
  mirrors({ path, mirror }, kind) {
    if (mirror && kind === 'stream') {
      throw new FreshetError('invalid', 'A stream cannot mirror a file, since its rows never leave', {
        hint: "Use CREATE TABLE with a PRIMARY KEY, or remove 'mirror'.",
      });
    }
    if (mirror && /[*?]|\{.*,.*\}/.test(path)) {
      throw new FreshetError('invalid', 'A table can mirror one file, not a glob', {
        hint: "Name one file in 'path', or remove 'mirror'.",
      });
    }
    return mirror;
  },
  open: async ({ path }, context) =>
    context.mirror
      ? new (await import('./mirror.ts')).FileMirror(path, context)
      : new (await import('./follow.ts')).FileFollower(path, context),
};
