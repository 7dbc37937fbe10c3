// Bundles the command and the library, since loading their many hundred modules one by one takes longer than a short
// run. What package.json lists under `dependencies` stays outside, and is all that users install.
import { readFileSync } from 'node:fs';
import { build } from 'rolldown';
import { notices } from './notices.mjs';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const external = Object.keys(dependencies);
const output = { cleanDir: true, chunkFileNames: '[name].js', minifyInternalExports: false };

/** Over half of Fastify's code is for what the server never uses: schemas, its logger, `inject` and globbed routes. */
const unused = /^(@fastify\/(ajv|fast-json-stringify)-compiler|pino|light-my-request|glob)$/;
const withoutUnused = {
  name: 'without-unused',
  resolveId: (id, importer) => (unused.test(id) && /node_modules.@?fastify\b/.test(importer) ? '\0unused' : null),
  load: (id) => (id === '\0unused' ? 'module.exports = {};' : null),
};

/** An `import` of `node:http` reads all its exports, and so loads a whole HTTP client for the sake of `WebSocket`. */
const lazyHttp = {
  name: 'lazy-http',
  resolveId: (id, _importer, { kind }) => (id === 'node:http' && kind === 'import-statement' ? '\0http' : null),
  load: (id) => (id === '\0http' ? "module.exports = require('node:http');" : null),
};

await build({
  // The last is the child process of ad-hoc SQL.
  input: ['src/cli/main.ts', 'src/index.ts', 'src/engine/adhoc/child.ts'],
  platform: 'node',
  external,
  plugins: [withoutUnused, lazyHttp, notices(external)],
  // As deep as src/cli, whose modules find the package's files from where they stand.
  output: { ...output, dir: 'dist/node', comments: false },
});

await build({
  input: ['src/client/index.ts', 'src/client/node.ts'],
  platform: 'neutral',
  external,
  output: { ...output, dir: 'dist/client' },
});
