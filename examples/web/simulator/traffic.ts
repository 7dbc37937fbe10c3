import { Random } from '../../shared/random.ts';
import { browsers, frontPage, funnel, mishaps, products, site, sources } from './shop.ts';

interface Hit {
  at: number;
  line: string;
}

const longestVisitSeconds = 600;
const customers = 120_000;

/**
 * The shop's access log from some moment on. The visits that begin in a second depend only on the seed and that
 * second, so a log that is stopped and continued is the same as one that never stopped.
 */
export class Traffic {
  readonly #seed: number;
  #nextSecond: number;
  #pending: Hit[] = [];

  constructor(seed: number, from: number) {
    this.#seed = seed;
    this.#nextSecond = Math.floor(from / 1000) - longestVisitSeconds;
    this.until(from);
  }

  /** The lines since the last call, in time order. */
  until(time: number): string {
    for (; this.#nextSecond * 1000 < time; this.#nextSecond++) {
      const random = new Random(this.#seed, this.#nextSecond);
      for (let left = random.poisson(visitsPerSecond(this.#nextSecond)); left > 0; left--) {
        this.#pending.push(...visit(random, (this.#nextSecond + random.next()) * 1000));
      }
    }
    const due = this.#pending.filter(({ at }) => at < time).sort((a, b) => a.at - b.at);
    this.#pending = this.#pending.filter(({ at }) => at >= time);
    return due.map(({ line }) => line).join('');
  }
}

/** Busiest in the American afternoon, with a swell every few minutes. */
function visitsPerSecond(second: number): number {
  const wave = (period: number, peak = 0): number => Math.cos((2 * Math.PI * (second - peak)) / period);
  return (0.85 + 0.3 * wave(86_400, 20 * 3600) + 0.06 * wave(28_800)) * (1 + 0.25 * wave(410) + 0.12 * wave(170));
}

function* visit(random: Random, start: number): Generator<Hit> {
  const source = random.pick(sources);
  const product = random.pick(products);
  const { agent } = random.pick(browsers);
  // Squared, so that some customers come back often. 198.18.0.0/15 is set aside for tests.
  const customer = Math.floor(random.next() ** 2 * customers);
  const ip = `198.${18 + (customer >> 16)}.${(customer >> 8) & 255}.${customer & 255}`;
  const productPages = funnel.slice(random.chance(0.15) ? 1 : 0);
  const steps: typeof funnel = random.chance(source.front) ? [frontPage, ...productPages] : productPages;

  let at = start;
  let referrer = source.referrer ?? '-';
  for (const [index, step] of steps.entries()) {
    const path = step === frontPage ? '/' : `/${product.folder}/${step.page}`;
    const usual = step.status ?? (random.chance(0.09) ? 304 : 200);
    const status = random.chance(0.014) ? random.pick(mishaps).status : usual;
    const bytes = status === 304 ? '-' : Math.round((status >= 400 ? 900 : step.bytes) * random.between(0.9, 1.1));
    const request = `${step.method ?? 'GET'} ${path}${index === 0 ? (source.query ?? '') : ''} HTTP/1.1`;
    yield { at, line: `${ip} - - [${logTime(at)}] "${request}" ${status} ${bytes} "${referrer}" "${agent}"\n` };

    const goOn = step.goOn === 1 && index > 0 ? 1 : (index === 0 ? source.stay : step.goOn) * product.patience;
    if (status >= 400 || !random.chance(goOn)) return;
    at += step.seconds * random.between(0.3, 2) * 1000;
    referrer = site + path;
  }
}

function logTime(at: number): string {
  const [, day, month, year, time] = new Date(at).toUTCString().split(' ');
  return `${day}/${month}/${year}:${time} +0000`;
}
