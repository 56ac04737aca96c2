import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/cluster/**", "test/install/**"],
    maxWorkers: "100%",
    testTimeout: 120_000,
  },
});
