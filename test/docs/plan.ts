// What becomes of each block of the docs. SQL needs no entry: all of a page's SQL must be a valid project.
import { codeOf, textOf } from './pages.ts';

const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join('');

const shop = `
  CREATE STREAM sales (item VARCHAR, amount INTEGER) WITH (connector = 'file', path = 'sales.csv');
  CREATE VIEW totals AS SELECT item, sum(amount) AS total FROM sales GROUP BY item;`;
const inShop = { 'shop/pipeline.sql': shop, 'shop/sales.csv': `item,amount\n${lines(10_000, (n) => `tea,${n}`)}` };

const quake = (n) => ({
  type: 'Feature',
  properties: {
    mag: 1 + n / 10,
    time: 1_772_442_000_000 + n * 60_000,
    mag_type: ['ml', 'md', 'mb', 'mw', 'mh'][n % 5],
    net: ['ak', 'ci', 'nc', 'us'][n % 4],
    sources: ['ak', 'ci', 'us'][n % 3],
  },
  geometry: { type: 'Point', coordinates: [-120 + n / 10, 35 + n / 10] },
});

/**
 * Shell blocks that commands.test.ts runs, by their first words, in a folder with `files`. `first` is typed before
 * them. `swaps` replaces what a test cannot have, or what differs from run to run.
 */
export const scenes = {
  'README.md': {
    blocks: ['freshet init orders.csv', 'freshet run birds'],
    files: { 'orders.csv': 'item,price\ntea,2.5\n', 'birds/pipeline.sql': codeOf('README.md', 'sql')[0] },
  },
  'docs/access.md': {
    blocks: ['export FRESHET_TOKEN', 'freshet run shop --allow-origin'],
    files: inShop,
    swaps: { '0.0.0.0': '127.0.0.1' },
  },
  'docs/cli.md': {
    blocks: ['$ freshet run shop --once', 'freshet run shop', 'freshet query', 'freshet load', 'freshet delete'],
    files: {
      ...inShop,
      'pipeline.sql': `${shop}
        CREATE STREAM lines (line VARCHAR);
        CREATE STREAM visits (email VARCHAR);
        CREATE QUERY near(lat DOUBLE, lon DOUBLE) AS SELECT geohash($lat, $lon, 5) AS cell;`,
      'january.csv': 'item,amount\ntea,1\n',
      'february.jsonl': '{"item": "jam", "amount": 2}\n',
      'app.log': 'started\n',
    },
    first: ['gzip february.jsonl'],
    swaps: { 'tail -f': 'tail' },
  },
  'docs/console.md': {
    blocks: ['curl'],
    files: { 'pipeline.sql': codeOf('README.md', 'sql')[0] },
    first: ['freshet run'],
  },
  'docs/deploy.md': {
    blocks: ['$ freshet backup'],
    files: inShop,
    first: ['freshet run shop --once'],
    swaps: { 'to /backups/': 'to ...', ' /backups/': ' backups/', '4 files (377,262 bytes)': '...' },
  },
  'docs/formats.md': {
    blocks: ['$ freshet query'],
    files: {
      'pipeline.sql': codeOf('docs/formats.md', 'sql')[0],
      'in/may.csv': `id,price,day\n${lines(5, (n) => `${n},9.50,13/05/2024`)}1.7,9.50,14/05/2024\n`,
    },
    first: ['freshet run --once'],
  },
  'docs/init.md': {
    blocks: ['$ freshet init quakes', 'freshet init sales'],
    files: {
      'quakes.geojson': JSON.stringify({ features: Array.from({ length: 60 }, (_, n) => quake(n)) }),
      'sales.csv': Buffer.from('day,item\n03/04/2024,café\n', 'latin1'),
    },
  },
  'examples/taxi/README.md': {
    blocks: ['freshet query'],
    files: Object.fromEntries(
      ['examples/taxi/pipeline.sql', 'examples/taxi/suite.json'].map((file) => [file, textOf(file)]),
    ),
  },
};

/** Pages of which another test runs all the blocks in these languages. */
export const elsewhere = {
  'docs/tutorial.md': { languages: ['sh', 'console', 'yaml'], test: 'test/docs/tutorial.test.ts' },
  'docs/testing.md': { languages: ['yaml'], test: 'test/docs/references.test.ts' },
  'docs/dashboards.md': { languages: ['yaml'], test: 'test/dashboards/reference.test.ts' },
  'docs/http.md': { languages: ['sh'], test: 'test/client/docs.test.ts' },
};

const example = "It needs the reader's own input. test/demo and test/examples run these commands on simulated input.";

/** Blocks that are not run, by their first words, and why. Their syntax, options and variables are still checked. */
export const exempt = {
  'README.md': { 'npm start': 'It would change the global npm folder, and run these tests again.' },
  'docs/cli.md': { 'freshet demo': 'It is slow to start, and test/demo runs it.' },
  'docs/client.md': { 'npx -p openapi-typescript': 'It needs the registry. test/services runs the generator.' },
  'docs/deploy.md': {
    'npm run build': 'It needs root and systemd.',
    'sudo -u freshet': "It needs the service's user.",
    'docker build': 'It needs Docker.',
  },
  'docs/monitoring.md': { scrape_configs: 'It is for Prometheus.' },
  ...Object.fromEntries(
    ['bikes', 'birds', 'metrics', 'taxi', 'web'].map((name) => [
      `examples/${name}/README.md`,
      { [`freshet demo ${name}`]: example },
    ]),
  ),
};
