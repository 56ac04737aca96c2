import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["test/cluster/*.test.ts"], testTimeout: 600_000, fileParallelism: false },
});
