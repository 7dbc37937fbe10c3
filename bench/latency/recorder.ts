/// <reference lib="dom" />
// Watches a page from the outside: what it asks for, what it gets, and when that is painted.
import { evaluate, prepare, type Send } from '../session.ts';

/** A message of the WebSocket. Times are epoch milliseconds, on the clock of `now`. */
export interface Painted {
  relation: string;
  /** It is the first for its request. */
  first: boolean;
  rows: Record<string, unknown>[];
  asked: number;
  received: number;
  painted: number;
}

type Recorded = Omit<Painted, 'rows'> & { text: string };

declare global {
  var recorded: Recorded[];
  /** The requests whose first answer has not been painted. */
  var unanswered: Set<number>;
}

export const now = (): number => performance.timeOrigin + performance.now();

/** `titles` names the panel of some relations. Their messages count as painted only once that panel has drawn. */
export async function record(tab: Send, titles: Record<string, string>): Promise<() => Promise<Painted[]>> {
  await prepare(tab, 1440, 1300, `(${inPage})(${JSON.stringify(titles)})`);
  return async () => {
    const messages = await evaluate<Recorded[]>(tab, 'recorded.splice(0)');
    return messages.map(({ text, ...times }) => {
      const { data } = JSON.parse(text);
      return { ...times, rows: data.rows ?? data.upsert ?? [] };
    });
  };
}

function inPage(titles: Record<string, string>): void {
  globalThis.recorded = [];
  globalThis.unanswered = new Set();
  const now = (): number => performance.timeOrigin + performance.now();
  const drawn = new Map<string | undefined, number>();
  const noteDrawing = (node: Node): void => {
    const content = (node instanceof Element ? node : node.parentElement)?.closest('.content');
    drawn.set(content?.closest('section')?.querySelector('h2')?.textContent, now());
  };
  new MutationObserver((changes) => {
    for (const { target } of changes) noteDrawing(target);
  }).observe(document, { subtree: true, childList: true, characterData: true });
  const { clearRect } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.clearRect = function (...area) {
    noteDrawing(this.canvas);
    clearRect.apply(this, area);
  };

  /** A task that is queued in a frame runs once the frame has been painted. */
  const afterFrame = (): Promise<void> =>
    new Promise((resolve) =>
      requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = () => resolve();
        channel.port2.postMessage(0);
      }),
    );
  const requests = new Map<number, { relation: string; asked: number }>();
  globalThis.WebSocket = class extends WebSocket {
    constructor(url: string | URL, protocols?: string | string[]) {
      super(url, protocols);
      this.addEventListener('message', async ({ data: text }: MessageEvent<string>) => {
        const received = now();
        const id = Number(/"id":(\d+)/.exec(text)?.[1]);
        const request = requests.get(id);
        if (!request) return;
        const title = titles[request.relation];
        do await afterFrame();
        while (title && (drawn.get(title) ?? 0) < received);
        recorded.push({ ...request, text, received, painted: now(), first: unanswered.delete(id) });
      });
    }

    override send(text: string): void {
      const { id, subscribe } = JSON.parse(text);
      if (subscribe) requests.set(id, { relation: subscribe, asked: now() });
      if (subscribe) unanswered.add(id);
      else unanswered.delete(id);
      super.send(text);
    }
  };
}
