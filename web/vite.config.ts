import { defineConfig } from 'vite';

export default defineConfig({
  // Relative, so that a project can be served under any path.
  base: './',
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    // A `data:` URL would break the content security policy.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1200,
  },
});
