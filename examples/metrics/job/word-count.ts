import { hostname } from 'node:os';

/** A log line, under the names that logstash-gelf gives its fields. */
export interface LogLine {
  /** In seconds. */
  timestamp: number;
  host: string;
  uuid: string;
  Severity: 'INFO' | 'WARN';
  LoggerName: string;
  Thread: string;
  short_message: string;
}

/** One run of the job: it keeps the word "foo", counts, and logs as Dropwizard's reporter does. */
export class WordCount {
  readonly #uuid: string;
  readonly #log: (line: LogLine) => void;
  readonly #host = hostname();
  #foo = 0;
  #nonfoo = 0;
  #lines = 0;
  #longest = 0;

  constructor(uuid: string, log: (line: LogLine) => void) {
    this.#uuid = uuid;
    this.#log = log;
  }

  start(input: string, now: number): void {
    this.say('INFO', `Counting the words of ${input}`, now);
  }

  /** Gives the words that it keeps. */
  read(line: string): string[] {
    const words: string[] = line.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
    const kept = words.filter((word) => word === 'foo');
    this.#foo += kept.length;
    this.#nonfoo += words.length - kept.length;
    this.#lines += 1;
    this.#longest = Math.max(this.#longest, words.length);
    return kept;
  }

  report(now: number): void {
    this.#report('RUNNING', 'metrics-logger-reporter-1-thread-1', now);
  }

  finish(now: number): void {
    this.#report('DONE', 'main', now);
    this.say('INFO', `Kept ${this.#foo} of ${this.#foo + this.#nonfoo} words`, now);
  }

  say(severity: LogLine['Severity'], message: string, now: number): void {
    this.#write(severity, 'MetricsPipeline', 'main', message, now);
  }

  #report(state: string, thread: string, now: number): void {
    const mean = (this.#foo + this.#nonfoo) / this.#lines;
    const messages = [
      // Spark reports a Beam counter as a gauge.
      `type=GAUGE, name=MetricsPipeline.foo, value=${this.#foo.toFixed(1)}`,
      `type=GAUGE, name=MetricsPipeline.nonfoo, value=${this.#nonfoo.toFixed(1)}`,
      `type=GAUGE, name=state, value=${state}`,
      `type=HISTOGRAM, name=line.words, count=${this.#lines}, max=${this.#longest}, mean=${mean.toFixed(2)}`,
    ];
    for (const message of messages) this.#write('INFO', 'metrics', thread, message, now);
  }

  #write(Severity: LogLine['Severity'], LoggerName: string, Thread: string, short_message: string, now: number): void {
    this.#log({
      timestamp: now / 1000,
      host: this.#host,
      uuid: this.#uuid,
      Severity,
      LoggerName,
      Thread,
      short_message,
    });
  }
}
