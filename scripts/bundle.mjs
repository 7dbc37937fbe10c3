// Bundles the command, since loading its several hundred modules one by one takes longer than a short run.
// Packages that stay outside are native, or are loaded only by a server or a connector.
import { build } from 'rolldown';

await build({
  // The second is the child process of ad-hoc SQL.
  input: ['src/cli/main.ts', 'src/engine/adhoc/child.ts'],
  platform: 'node',
  external: ['@duckdb/node-bindings', 'fastify', /^@fastify\//, 'undici'],
  // As deep as src/cli, whose modules find the page and package.json from where they stand.
  output: { dir: 'dist/command', chunkFileNames: '[name].js', minifyInternalExports: false },
});
