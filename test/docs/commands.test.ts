import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { freshet } from '../cli/binary.ts';
import { folder } from '../cli/folder.ts';
import { blocksOf, commandsOf, isShell, pages, root, textOf } from './pages.ts';
import { scenes } from './plan.ts';
import { Terminal } from './terminal.ts';

test.each(Object.keys(scenes))('the commands of %s give what it shows', async (page) => {
  const { blocks, files, first = [], swaps = {} } = scenes[page];
  const terminal = new Terminal(folder(files));
  for (const from of Object.keys(swaps)) expect(textOf(page), 'a swap in plan.ts').toContain(from);
  for (const command of first) await terminal.type({ command, shown: '...' });
  for (const start of blocks) {
    for (const block of blocksOf(page).filter(({ code }) => code.startsWith(start))) {
      const code = Object.entries(swaps).reduce((text, [from, to]) => text.replaceAll(from, to), block.code);
      for (const command of commandsOf({ ...block, code })) await terminal.type(command);
    }
  }
});

test('every command, also one that is not run, is valid shell and names what exists', async () => {
  const helps = {};
  for (const page of pages) {
    const commands = blocksOf(page)
      .filter(isShell)
      .flatMap(commandsOf)
      .map(({ command }) => command);
    execFileSync('bash', ['-n', '-c', commands.join('\n')]);
    for (const command of commands) {
      const [, name, rest] = /(?<![\w/-])freshet (?!freshet)([a-z]+)( .*|$)/.exec(command) ?? [];
      if (name) {
        helps[name] ??= (await freshet(root, name, '--help')).stdout;
        expect(helps[name], command).toContain(`Usage: freshet ${name} `);
        for (const option of rest.match(/--[a-z-]+/g) ?? []) expect(helps[name], command).toContain(`${option} `);
      }
      for (const path of command.match(/\b(examples|deploy)\/[\w./-]+/g) ?? [])
        expect(existsSync(join(root, path)), command).toBe(true);
      if (page.startsWith('examples/')) {
        const pipeline = textOf(join(dirname(page), 'pipeline.sql'));
        for (const variable of command.match(/\b[A-Z_]+(?==)/g) ?? []) expect(pipeline).toContain(`\${${variable}`);
      }
    }
  }
});
