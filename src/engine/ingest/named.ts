// Finds the stream or table that a request names.
import { FreshetError } from '../../error.ts';
import { inputIdOf } from '../../plan/inputs.ts';
import { suggest } from '../../project/suggest.ts';
import type { Core } from '../core.ts';
import type { Input } from './input.ts';

export function inputNamed({ journal, blueprint }: Core, name: string): Input {
  const input =
    journal.inputs.get(inputIdOf({ name, kind: 'stream' })) ?? journal.inputs.get(inputIdOf({ name, kind: 'table' }));
  if (input) return input;
  const id = name.toLowerCase();
  const kind = blueprint.queries.has(id) ? 'query' : blueprint.catalog.get(id)?.kind;
  if (kind) throw new FreshetError('not_found', `"${name}" is a ${kind}, not a stream or a table`);
  const known = blueprint.project.inputs.map((declared) => declared.name);
  throw new FreshetError('not_found', `unknown stream or table "${name}"`, {
    hint: known.length > 0 ? suggest(name, known) : undefined,
  });
}

export function writableInput(core: Core, name: string): Input {
  const input = inputNamed(core, name);
  if (input.plan.id.startsWith('freshet.')) throw new FreshetError('invalid', `"${name}" is written by Freshet alone`);
  if (input.plan.spec.mirror && !core.mirrorsTakePushes)
    throw new FreshetError('conflict', `"${name}" mirrors its source, and takes no other writes`);
  return input;
}
