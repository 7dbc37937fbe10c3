#!/usr/bin/env node
require('./node-version.cjs');

// Each running DuckDB query holds a thread of this pool. Node sizes it on first use, which in an ES module
// comes before the first line runs.
process.env.UV_THREADPOOL_SIZE ??= '32';

require('node:module').enableCompileCache();

if (!require('node:fs').existsSync(`${__dirname}/../dist/node/main.js`)) {
  console.error(
    'Freshet is not built. In a checkout, run "npm run build". From a git URL, install it with its scripts allowed.',
  );
  process.exit(1);
}

import('../dist/node/main.js').then(({ main }) => main(process.argv));
