import { Random } from '../../shared/random.ts';
import { browsers, frontPage, funnel, mishaps, networks, products, site, sources } from './shop.ts';

interface User {
  ip: string;
  agent: string;
  product: (typeof products)[number];
  visits: number;
}

interface Hit {
  at: number;
  line: string;
}

const minuteMs = 60_000;

/** The shop's access log from some moment on. It is the same for a seed and a start, however it is cut into pieces. */
export class Traffic {
  readonly #random: Random;
  readonly #from: number;
  readonly #newUsersPerSecond: (at: number) => number;
  /** Who comes back in each minute. */
  readonly #returning = new Map<number, User[]>();
  #minute: number;
  #pending: Hit[] = [];
  #date = { day: Number.NaN, text: '' };

  constructor(seed: number, from: number, newUsersPerSecond: (at: number) => number) {
    this.#minute = Math.floor(from / minuteMs);
    this.#random = new Random(seed, this.#minute);
    this.#from = from;
    this.#newUsersPerSecond = newUsersPerSecond;
  }

  /** The lines since the last call, in time order, each with its newline. */
  until(time: number): string[] {
    const random = this.#random;
    for (; this.#minute * minuteMs < time; this.#minute++) {
      const start = this.#minute * minuteMs;
      const users = this.#returning.get(this.#minute) ?? [];
      this.#returning.delete(this.#minute);
      for (let left = random.poisson(60 * this.#newUsersPerSecond(start)); left > 0; left--)
        users.push(newUser(random));
      for (const user of users) this.#visit(user, start + random.below(minuteMs));
    }
    const due = this.#pending.filter(({ at }) => at < time).sort((a, b) => a.at - b.at);
    this.#pending = this.#pending.filter(({ at }) => at >= time);
    return due.map(({ line }) => line);
  }

  #visit(user: User, start: number): void {
    if (start < this.#from) return;
    const random = this.#random;
    const { product } = user;
    const source = random.pick(sources);
    const productPages = funnel.slice(random.chance(0.2) ? 1 : 0);
    const steps: typeof funnel = random.chance(source.front) ? [frontPage, ...productPages] : productPages;
    const resolve = ++user.visits >= product.doubt ? 1 : 0.15;
    let at = start;
    let referrer = source.referrer ?? '-';
    let loyalty = product.loyalty;

    for (const [index, step] of steps.entries()) {
      const path = step === frontPage ? '/' : `/${product.folder}/${step.page}`;
      const usual = step.status ?? (random.chance(0.09) ? 304 : 200);
      const status = random.chance(0.014) ? random.pick(mishaps).status : usual;
      const bytes = status === 304 ? '-' : Math.round((status >= 400 ? 900 : step.bytes) * random.between(0.9, 1.1));
      const request = `${step.method ?? 'GET'} ${path}${index === 0 ? (source.query ?? '') : ''} HTTP/1.1`;
      const line = `${user.ip} - - [${this.#logTime(at)}] "${request}" ${status} ${bytes} "${referrer}" "${user.agent}"\n`;
      this.#pending.push({ at, line });

      if (step.page === 'welcome') loyalty = 0.15;
      const goOn = step.goOn === 1 && index > 0 ? 1 : (index === 0 ? source.stay : step.goOn) * product.patience;
      if (status >= 400 || !random.chance(step.page === 'quote' ? goOn * resolve : goOn)) break;
      at += step.seconds * product.reading * random.between(0.3, 2) * 1000;
      referrer = site + path;
    }

    if (!random.chance(loyalty)) return;
    // From an hour to three days later, and more often soon.
    const minute = this.#minute + Math.floor(60 * 72 ** random.next());
    const others = this.#returning.get(minute);
    if (others) others.push(user);
    else this.#returning.set(minute, [user]);
  }

  /** Formatting a date is the slowest part of a line, so it is done once a day. */
  #logTime(at: number): string {
    const second = Math.floor(at / 1000);
    const day = Math.floor(second / 86_400);
    if (day !== this.#date.day)
      this.#date = { day, text: new Date(at).toUTCString().slice(5, 16).replaceAll(' ', '/') };
    const part = (seconds: number, bound: number): string =>
      String(Math.floor(second / seconds) % bound).padStart(2, '0');
    return `${this.#date.text}:${part(3600, 24)}:${part(60, 60)}:${part(1, 60)} +0000`;
  }
}

function newUser(random: Random): User {
  return {
    ip: `${random.pick(networks).prefix}.${random.below(256)}.${1 + random.below(254)}`,
    agent: random.pick(browsers).agent,
    product: random.pick(products),
    visits: 0,
  };
}
