import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // These need a browser, outside packages or the real samples; `.ci/run` runs each suite.
    exclude: ['test/browser/**', 'test/services/**', 'test/samples/**'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
