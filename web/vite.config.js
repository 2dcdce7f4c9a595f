export default {
  base: "./",
  cacheDir: "../target/vite",
  build: {
    outDir: "../target/page",
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    // Libraries mark modules for React's server, which the page has no use for.
    rolldownOptions: { onwarn: (warning, warn) => warning.code === "MODULE_LEVEL_DIRECTIVE" || warn(warning) },
  },
};
