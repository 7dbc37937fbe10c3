import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually } from '../cli/binary.ts';
import { folder } from '../cli/folder.ts';
import { blocksOf, commandsOf, isShell } from './pages.ts';
import { Terminal } from './terminal.ts';

test('the tutorial, followed in an empty folder, gives what it shows', async () => {
  const terminal = new Terminal(folder());
  const salesTab = async () => {
    const { dashboards } = await (await fetch(`${terminal.url}/api/v1/dashboards`)).json();
    expect(dashboards.find(({ title }) => title === 'Sales')?.panels).toMatchObject([
      { type: 'bars', by: { name: 'shop' }, y: [{ name: 'takings_usd', unit: { currency: 'USD' } }] },
      { type: 'ranking' },
    ]);
  };

  for (const block of blocksOf('docs/tutorial.md')) {
    if (block.before.includes('Press Ctrl+C')) await terminal.interrupt();
    if (isShell(block)) {
      for (const command of commandsOf(block)) await terminal.type(command);
      continue;
    }
    const [, how, file] = /(Add this to the end of|Save this as) `(.+?)`/.exec(block.before) ?? [];
    expect(file, `the page must say where this goes:\n${block.code}`).toBeDefined();
    (how.startsWith('Add') ? appendFileSync : writeFileSync)(join(terminal.cwd, file), block.code);
    if (file.startsWith('dashboards/')) await eventually(salesTab);
  }
});
