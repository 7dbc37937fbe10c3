// An insurance shop, and how people come to it.

export const site = 'https://shop.example';

/**
 * `patience` scales the chance of going on to the next page, and `reading` the time on each. `loyalty` is the chance
 * of coming back, and `doubt` is how many visits it takes before most dare to apply.
 */
export const products = [
  { weight: 28, folder: 'vehicle', patience: 1.1, reading: 0.8, loyalty: 0.42, doubt: 1 },
  { weight: 21, folder: 'home-owner', patience: 1.05, reading: 1.4, loyalty: 0.66, doubt: 3 },
  { weight: 20, folder: 'renters', patience: 1.2, reading: 0.5, loyalty: 0.25, doubt: 0 },
  { weight: 13, folder: 'condo', patience: 1, reading: 1, loyalty: 0.55, doubt: 2 },
  { weight: 10, folder: 'flood', patience: 0.9, reading: 1.9, loyalty: 0.36, doubt: 1 },
  { weight: 8, folder: 'umbrella', patience: 0.85, reading: 0.9, loyalty: 0.7, doubt: 4 },
];

/** The networks of places.csv, from the largest city down. They lie in 100.64.0.0/10, which no public host uses. */
export const networks = Array.from({ length: 40 }, (_, rank) => ({
  weight: 1 / (rank + 2),
  prefix: `100.${64 + rank}`,
}));

/** `stay` is the chance of a second page, and `front` that of landing on the front page. */
export const sources = [
  { weight: 27, stay: 0.66, front: 0.12, referrer: 'https://www.google.com/' },
  { weight: 6, stay: 0.64, front: 0.12, referrer: 'https://www.bing.com/' },
  { weight: 24, stay: 0.74, front: 0.6 },
  { weight: 16, stay: 0.5, front: 0, referrer: 'https://www.google.com/', query: '?utm_medium=cpc' },
  { weight: 7, stay: 0.36, front: 0.1, referrer: 'https://www.facebook.com/' },
  { weight: 4, stay: 0.4, front: 0.1, referrer: 'https://www.reddit.com/' },
  { weight: 9, stay: 0.7, front: 0.05, referrer: 'https://compare.example/insurance' },
  { weight: 7, stay: 0.78, front: 0, query: '?utm_medium=email' },
];

/** The pages of each product, in order. `goOn` is the chance of the next, after reading for about `seconds`. */
export const funnel = [
  { page: '', bytes: 48_000, seconds: 22, goOn: 0.72 },
  { page: 'coverage', bytes: 61_000, seconds: 40, goOn: 0.68 },
  { page: 'quote', bytes: 35_000, seconds: 55, goOn: 0.55 },
  { page: 'apply', bytes: 29_000, seconds: 80, goOn: 0.45 },
  { page: 'purchase', bytes: 320, seconds: 1, goOn: 1, method: 'POST', status: 302 },
  { page: 'welcome', bytes: 18_000, seconds: 0, goOn: 0 },
];

export const frontPage = { page: '', bytes: 72_000, seconds: 12, goOn: 1 };

export const mishaps = [
  { weight: 9, status: 404 },
  { weight: 2, status: 500 },
  { weight: 1, status: 503 },
];

export const browsers = [
  { weight: 5, agent: 'Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/140.0' },
  { weight: 4, agent: 'Mozilla/5.0 (iPhone; CPU iPhone OS 18_0) Safari/604.1' },
  { weight: 2, agent: 'Mozilla/5.0 (Linux; Android 15) Chrome/140.0 Mobile' },
  { weight: 1, agent: 'Mozilla/5.0 (X11; Linux x86_64) Firefox/143.0' },
];
