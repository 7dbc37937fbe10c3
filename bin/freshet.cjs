#!/usr/bin/env node
require('./node-version.cjs');

// Each running DuckDB query holds a thread of this pool. Node sizes it on first use, which in an ES module
// comes before the first line runs.
process.env.UV_THREADPOOL_SIZE ??= '32';

require('node:module').enableCompileCache();

import('../dist/node/main.js').then(({ main }) => main(process.argv));
