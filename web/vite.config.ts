import { defineConfig } from 'vite';
import { notices } from '../scripts/notices.mjs';

export default defineConfig({
  // Relative, so that a project can be served under any path.
  base: './',
  plugins: [notices()],
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    // A `data:` URL would break the content security policy.
    assetsInlineLimit: 0,
    // Libraries mark modules "use client" for server rendering, which the page has none of.
    rolldownOptions: { onwarn: (warning, warn) => warning.code === 'MODULE_LEVEL_DIRECTIVE' || warn(warning) },
    chunkSizeWarningLimit: 1200,
  },
});
