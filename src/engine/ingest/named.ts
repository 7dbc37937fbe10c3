// Finds the stream or table that a request names.
import { FreshetError } from '../../error.ts';
import { lookUpRelation } from '../../plan/catalog.ts';
import { inputIdOf } from '../../plan/inputs.ts';
import type { Core } from '../core.ts';
import type { Input } from './input.ts';

export function inputNamed({ journal, blueprint }: Core, name: string): Input {
  const input =
    journal.inputs.get(inputIdOf({ name, kind: 'stream' })) ?? journal.inputs.get(inputIdOf({ name, kind: 'table' }));
  if (input) return input;
  const kind = blueprint.queries.has(name.toLowerCase())
    ? 'query'
    : lookUpRelation(blueprint.catalog, { name, position: undefined }).kind;
  throw new FreshetError('not_found', `"${name}" is a ${kind}, not a stream or a table`);
}

export function writableInput(core: Core, name: string): Input {
  const input = inputNamed(core, name);
  if (input.plan.id.startsWith('freshet.')) throw new FreshetError('invalid', `"${name}" is written by Freshet alone`);
  if (input.plan.spec.mirror && !core.mirrorsTakePushes)
    throw new FreshetError('conflict', `"${name}" mirrors its source, and takes no other writes`);
  return input;
}
