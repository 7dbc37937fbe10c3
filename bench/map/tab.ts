// What the benchmark sees of a tab, all from outside the page's own code.
import { SIZE, WORDS } from '../../web/src/maps/record.ts';
import { evaluate, prepare, type Send, until } from '../session.ts';

/** A point as the graphics card holds it. */
export type Drawn = [x: number, y: number, size: number];

export type Cost = { ms: number; cpuMs: number };

// The marks are the only points that a map draws, and their records the only integers that it rewrites.
const spy = `{
  const gl = WebGL2RenderingContext.prototype;
  const { bufferSubData, drawArrays } = gl;
  const spy = (window.spy = { uploaded: false });
  gl.bufferSubData = function (...args) {
    spy.uploaded ||= args[2] instanceof Int32Array;
    return bufferSubData.apply(this, args);
  };
  gl.drawArrays = function (mode, first, count) {
    drawArrays.call(this, mode, first, count);
    if (mode !== this.POINTS || count === 1) return;
    Object.assign(spy, { gl: this, buffer: this.getParameter(this.ARRAY_BUFFER_BINDING), count });
    if (spy.uploaded) spy.onDrawn?.();
  };
}`;

export class Tab {
  readonly #send: Send;

  private constructor(send: Send) {
    this.#send = send;
  }

  /** Resolves once the map has drawn this many points. */
  static async open(send: Send, url: string, points: number): Promise<Tab> {
    await prepare(send, 1440, 900, spy);
    await send('Performance.enable');
    await send('Page.navigate', { url });
    await until(send, `window.spy?.count === ${points}`, 'The points were never drawn.');
    return new Tab(send);
  }

  /** Resolves once the change that `cause` makes has been drawn. */
  async drawing(cause: () => Promise<unknown>): Promise<void> {
    await evaluate(
      this.#send,
      `spy.uploaded = false; spy.drawn = new Promise((resolve, reject) => {
      const late = setTimeout(reject, 60000, new Error('A change was never drawn'));
      spy.onDrawn = () => resolve(clearTimeout(late));
    }); 0`,
    );
    await cause();
    await evaluate(this.#send, 'spy.drawn');
  }

  /** The milliseconds that the main thread has spent in tasks of any kind, and on a processor. */
  async busy(): Promise<Cost> {
    const { metrics } = await this.#send('Performance.getMetrics');
    const ms = (name: string): number => 1000 * (metrics.find((metric) => metric.name === name)?.value ?? Number.NaN);
    return { ms: ms('TaskDuration'), cpuMs: ms('ThreadTime') };
  }

  /** After a full collection: JavaScript's objects, typed arrays, and the browser's own objects such as nodes. */
  async heapBytes(): Promise<number> {
    await this.#send('HeapProfiler.collectGarbage');
    const { usedSize, backingStorageSize, embedderHeapUsedSize } = await this.#send('Runtime.getHeapUsage');
    return usedSize + backingStorageSize + embedderHeapUsedSize;
  }

  /** Reads back the buffer of the last frame. */
  async drawn(): Promise<Drawn[]> {
    const words = await evaluate<number[]>(
      this.#send,
      `{
      const { gl, buffer, count } = spy;
      const words = new Int32Array(count * ${WORDS});
      gl.bindBuffer(gl.COPY_READ_BUFFER, buffer);
      gl.getBufferSubData(gl.COPY_READ_BUFFER, 0, words);
      [...words];
    }`,
    );
    const floats = new Float32Array(new Int32Array(words).buffer);
    return Array.from({ length: words.length / WORDS }, (_, slot) => {
      const at = slot * WORDS;
      return [words[at], words[at + 1], floats[at + SIZE]] as Drawn;
    });
  }

  /** Rests the mouse on the marks, so that each update also looks for the one under it. */
  async hover(): Promise<void> {
    const middle = await evaluate<{ x: number; y: number }>(
      this.#send,
      `{
      const { x, y, width, height } = document.querySelector('.map canvas').getBoundingClientRect();
      ({ x: x + width / 2, y: y + height / 2 });
    }`,
    );
    await this.#send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...middle });
    await until(this.#send, `document.querySelector('.map canvas:hover') !== null`, 'The mouse is not on the map.');
  }
}
