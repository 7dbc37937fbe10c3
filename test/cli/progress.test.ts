import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ProgressBar } from '../../src/cli/progress.ts';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { eventually, start } from './binary.ts';
import { folder } from './folder.ts';

const asTerminal = { NODE_OPTIONS: '--import data:text/javascript,process.stderr.isTTY=true' };
const erased = '\r\x1b[K';

test('the bar shows the rows, their rate and the time left', () => {
  const write = vi.fn();
  const clock = new VirtualClock();
  const bar = new ProgressBar(clock, { isTTY: true, columns: 80, write });
  clock.advance(1000);
  bar.show({ rows: 1000, rejected: 0, bytesRead: 490, bytesTotal: 1200 });
  clock.advance(1000);
  bar.show({ rows: 5000, rejected: 0, bytesRead: 500, bytesTotal: 1200 });
  expect(write).toHaveBeenLastCalledWith('\r████████░░░░░░░░░░░░ 41%  5,000 rows  2,500 rows/s  1:10 left\x1b[K');
});

test('run --once draws the bar on a terminal, and takes it away', async () => {
  // A second source holds the run open until the bar has been seen.
  const slow = createServer();
  const asked = once(slow, 'request');
  await once(slow.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => slow.close().closeAllConnections());
  const project = folder({
    'pipeline.sql': `
      CREATE STREAM near (n INTEGER) WITH (connector = 'file', path = 'in.jsonl');
      CREATE STREAM far (n INTEGER) WITH (connector = 'poll', url = 'http://127.0.0.1:${slow.address().port}/');`,
    'in.jsonl': '{"n":1}\n{"n":2}\n',
  });
  const { output, ended } = start(project, ['run', '--once'], asTerminal);
  await eventually(() => expect(output.stderr).toMatch(/█{20} 100% {2}2 rows {2}[\d,]+ rows\/s/));
  const [, response] = await asked;
  response.setHeader('content-type', 'application/json').end('[{"n":3}]');
  expect(await ended).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Read 3 rows in /) });
  expect(output.stderr.endsWith(erased)).toBe(true);
});

test('load measures its bar by the size of its files', async () => {
  const files = { 'pipeline.sql': 'CREATE STREAM s (n INTEGER);', 'a.jsonl': '{"n":1}\n', 'b.jsonl': '{"n":2}\n' };
  const { stderr } = await start(folder(files), ['load', 's', 'a.jsonl', 'b.jsonl'], asTerminal).ended;
  expect(stderr).toMatch(/ 50% {2}1 row .* 100% {2}2 rows /s);
  expect(stderr.endsWith(erased)).toBe(true);
});
