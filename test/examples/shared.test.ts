import { expect, onTestFinished, test, vi } from 'vitest';
import { Client } from '../../examples/shared/client.ts';
import { ownInput } from '../../examples/shared/own-input.ts';
import { pace } from '../../examples/shared/pace.ts';
import { server } from '../cli/binary.ts';
import { folder } from '../cli/folder.ts';

test('a paced loop outlives its faults, reports each once, and ends with its signal', async () => {
  const reported = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => reported.mockRestore());
  const [stopped, other] = [new AbortController(), new AbortController()];
  const ticks = { stopped: 0, other: 0 };
  pace(1, stopped.signal, () => {
    if (++ticks.stopped < 4) throw new Error('the disk is full');
    stopped.abort();
  });
  pace(1, other.signal, () => void ticks.other++);
  await vi.waitFor(() => expect(ticks.other).toBeGreaterThan(20), 60_000);
  other.abort();
  expect(ticks.stopped).toBe(4);
  expect(reported.mock.calls).toEqual([[expect.stringContaining('the disk is full')]]);
});

test('a client posts and reads rows, and names the cause of a reject or a refusal', async () => {
  const { url } = await server(folder({ 'pipeline.sql': 'CREATE STREAM eggs (n INTEGER);' }));
  const client = new Client(new URL(url).href, new AbortController().signal);
  await client.post('eggs', [{ n: 1 }]);
  await client.post('eggs', 'n\n2\n', 'text/csv');
  expect(await client.rows('views/eggs?order=n')).toEqual([{ n: 1 }, { n: 2 }]);
  await expect(client.post('eggs', [{ n: 'many' }])).rejects.toThrow('"many" is not a valid INTEGER');
  await expect(client.post('nests', [{ n: 1 }])).rejects.toThrow('nests');
});

test("a user's own path counts from where the command was typed", () => {
  expect(ownInput({ env: { LOG: 'a.log', INIT_CWD: '/srv' } }, 'LOG').env).toEqual({ LOG: '/srv/a.log' });
  expect(ownInput({ env: { LOG: '' } }, 'LOG')).toBeUndefined();
});
