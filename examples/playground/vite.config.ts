import { defineConfig } from "vite";

/** With these headers a page is cross-origin isolated, and training uses every core. It works without them too. */
const headers = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

export default defineConfig({
  base: "./",
  server: { headers },
  worker: { format: "es" },
  // The large chunks are the models, which are fetched only when chosen.
  build: { chunkSizeWarningLimit: 4000 },
});
