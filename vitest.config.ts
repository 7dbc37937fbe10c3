import { defineConfig } from 'vitest/config';

/** Suites that need a browser, the real samples or outside packages. `--mode` picks one. */
const separate = ['browser', 'samples', 'services'];

export default defineConfig(({ mode }) => {
  if (mode === 'samples' && !process.env.FRESHET_SAMPLES) {
    console.error('These tests read real sample data. Set FRESHET_SAMPLES to the folder that holds it.');
    process.exit(1);
  }
  return {
    test: {
      ...(separate.includes(mode)
        ? { include: [`test/${mode}/**/*.test.ts`] }
        : { include: ['test/**/*.test.ts'], exclude: separate.map((suite) => `test/${suite}/**`) }),
      // A browser needs the cores for itself.
      maxWorkers: mode === 'browser' ? '50%' : '100%',
      testTimeout: 120_000,
      hookTimeout: 120_000,
    },
  };
});
