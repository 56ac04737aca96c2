import { defineConfig } from "vitest/config";

/** These load large tools, which would slow each later garbage collection, or look at the process's own state. */
const APART = [
  "test/browser/*.test.ts",
  "test/**/{page,firefox}.test.ts",
  "test/formats/xml/loading.test.ts",
];

export default defineConfig({
  test: {
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    setupFiles: ["test/support/setup.ts"],
    // Node reads these certificates whenever it starts. The tests start it hundreds of times, and use no TLS.
    env: { NODE_EXTRA_CA_CERTS: "" },
    // The build is run as users run it, not transformed again.
    server: { deps: { external: [/\/dist\/node\//] } },
    // Projects start in the order of their names.
    projects: [
      { extends: true, test: { name: "apart", include: APART } },
      {
        extends: true,
        test: {
          name: "together",
          include: ["test/**/*.test.ts"],
          exclude: [...APART, "test/cluster/**", "test/install/**"],
          // Modules and kernels are compiled once for all of a worker's files.
          isolate: false,
        },
      },
    ],
  },
});
