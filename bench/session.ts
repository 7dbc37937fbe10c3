import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, CDPSession } from '@playwright/test';

export type Send = CDPSession['send'];

/**
 * Opens a tab that Playwright does not drive, and gives its DevTools protocol. In its own tabs Playwright turns on
 * network reports, for which the main thread copies out every WebSocket message. A user's tab does no such work.
 */
export async function openSession(browser: Browser, threw: (message: string) => void): Promise<Send> {
  const root = await browser.newBrowserCDPSession();
  const { browserContextId } = await root.send('Target.createBrowserContext');
  const { targetId } = await root.send('Target.createTarget', { url: 'about:blank', browserContextId });
  const { sessionId } = await root.send('Target.attachToTarget', { targetId });
  const waiting = new Map<number, { resolve: (result: never) => void; reject: (error: Error) => void }>();
  // Nothing answers after a crash, so a caller would wait for ever.
  let ended: Error | undefined;
  const end = (why: string): void => {
    ended = new Error(why);
    for (const { reject } of waiting.values()) reject(ended);
  };
  browser.on('disconnected', () => end('The browser has gone.'));
  root.on('Target.receivedMessageFromTarget', ({ message }) => {
    const { id, result, error, method, params } = JSON.parse(message);
    if (method === 'Runtime.exceptionThrown')
      threw(params.exceptionDetails.exception?.description ?? params.exceptionDetails.text);
    if (method === 'Inspector.targetCrashed') end('The tab crashed.');
    if (error) waiting.get(id)?.reject(new Error(error.message));
    else waiting.get(id)?.resolve(result as never);
    waiting.delete(id);
  });
  let lastId = 0;
  const send: Send = (method, params) =>
    new Promise((resolve, reject) => {
      if (ended) return reject(ended);
      const id = ++lastId;
      waiting.set(id, { resolve, reject });
      root
        .send('Target.sendMessageToTarget', { sessionId, message: JSON.stringify({ id, method, params }) })
        .catch(reject);
    });
  await send('Inspector.enable');
  await send('Runtime.enable');
  return send;
}

/** Sizes the tab, and has `source` run before the scripts of each page. */
export async function prepare(send: Send, width: number, height: number, source: string): Promise<void> {
  await send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: 1, mobile: false });
  await send('Page.enable');
  await send('Page.addScriptToEvaluateOnNewDocument', { source });
}

export async function evaluate<T>(send: Send, expression: string): Promise<T> {
  const options = { expression, awaitPromise: true, returnByValue: true };
  const { result, exceptionDetails } = await send('Runtime.evaluate', options);
  if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
  return result.value;
}

export async function until(send: Send, condition: string, failure: string): Promise<void> {
  const deadline = performance.now() + 120_000;
  while (!(await evaluate<boolean>(send, condition))) {
    if (performance.now() > deadline) throw new Error(failure);
    await sleep(100);
  }
}
