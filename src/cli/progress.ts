import type { Progress } from '../api.ts';
import type { Clock } from '../clock.ts';
import { counted, grouped } from './terminal.ts';

const BAR_WIDTH = 20;

type Screen = Pick<NodeJS.WriteStream, 'isTTY' | 'columns' | 'write'>;

/** One line that is drawn over, if the screen is a terminal. */
export class ProgressBar {
  readonly #clock: Clock;
  readonly #started: number;
  readonly #screen: Screen;
  #visible: boolean;
  #first: { bytesRead: number; at: number } | undefined;

  constructor(clock: Clock, screen: Screen = process.stderr) {
    this.#clock = clock;
    this.#screen = screen;
    this.#visible = screen.isTTY;
    this.#started = clock.now();
  }

  seconds(): number {
    return Math.max(1, this.#clock.now() - this.#started) / 1000;
  }

  show({ rows, bytesRead, bytesTotal }: Progress): void {
    if (!this.#visible) return;
    const parts = [counted(rows, 'row'), `${grouped(rows / this.seconds())} rows/s`];
    if (bytesTotal > 0) {
      const share = Math.min(1, bytesRead / bytesTotal);
      const bar = '█'.repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
      parts.unshift(`${bar} ${Math.floor(share * 100)}%`);
      parts.push(this.#timeLeft(bytesRead, bytesTotal));
    }
    // A line that wraps cannot be drawn over.
    this.#screen.write(`\r${parts.join('  ').slice(0, (this.#screen.columns || 80) - 1)}\x1b[K`);
  }

  /** Takes the line away for good. */
  clear(): void {
    if (this.#visible) this.#screen.write('\r\x1b[K');
    this.#visible = false;
  }

  /** The pace counts from the first report, since a run that goes on from an earlier one starts part of the way. */
  #timeLeft(bytesRead: number, bytesTotal: number): string {
    const now = this.#clock.now();
    if (bytesRead > 0) this.#first ??= { bytesRead, at: now };
    if (!this.#first || bytesRead <= this.#first.bytesRead) return '';
    const msPerByte = (now - this.#first.at) / (bytesRead - this.#first.bytesRead);
    const seconds = Math.ceil((Math.max(0, bytesTotal - bytesRead) * msPerByte) / 1000);
    return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')} left`;
  }
}
