import type { ViewExplanation } from '../api.ts';
import { checkedViews } from './check.ts';
import type { DataOption } from './target.ts';
import { print } from './terminal.ts';

export async function explain(directory: string, options: DataOption): Promise<void> {
  const views = await checkedViews(directory, options);
  print(views.map(render).join('\n\n') || 'The project has no views');
}

function render({ name, key, stages, state }: ViewExplanation): string {
  return [
    name,
    `  key:    ${key.length === 0 ? 'none (one row)' : key[0] === '_id' ? 'a hidden row id' : key.join(', ')}`,
    `  stages: ${stages.join('\n          ')}`,
    `  state:  ${state}`,
  ].join('\n');
}
