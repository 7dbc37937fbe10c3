// Bundles each example's simulator, which `freshet demo` loads by the example's name.
import { existsSync, readdirSync } from 'node:fs';
import { build } from 'rolldown';

const entries = readdirSync('examples').map((name) => [name, `examples/${name}/simulator/main.ts`]);
await build({
  input: Object.fromEntries(entries.filter(([, path]) => existsSync(path))),
  platform: 'node',
  output: { dir: 'dist/simulators', cleanDir: true },
});
