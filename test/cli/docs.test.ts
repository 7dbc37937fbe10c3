import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { freshet } from './binary.ts';

test('the reference has every command and option that --help has, and no other', async () => {
  const page = readFileSync('docs/cli.md', 'utf8');
  const help = async (...command) => (await freshet('.', ...command, '--help')).stdout;
  const names = (text, pattern) =>
    new Set([...text.matchAll(pattern)].map(([, name]) => name).filter((name) => !name.endsWith('help')));
  const commands = names(await help(), /^ {2}([a-z]+) /gm);
  expect(names(page.split('\n## ')[0], /^\| \[?`([a-z]+)/gm)).toEqual(commands);

  const options = names(
    (await Promise.all([...commands].map((command) => help(command)))).join(''),
    /^ {2}(?:-\w, )?(--[a-z-]+)/gm,
  );
  expect(names(page, /(?<![\w-])(--[a-z][a-z-]+)/g)).toEqual(options);
});
