import { defineConfig } from "vitest/config";

const COMMON = {
  testTimeout: 120_000,
  hookTimeout: 120_000,
  // The workers fill the cores, so a collector's helper threads only add work.
  execArgv: ["--single-threaded-gc"],
  setupFiles: ["test/support/setup.ts"],
  // Node reads these certificates whenever it starts. The tests start it hundreds of times, and use no TLS.
  env: { NODE_EXTRA_CA_CERTS: "" },
  // The build is run as users run it, not transformed again.
  server: { deps: { external: [/\/dist\/node\//] } },
};

/** Files that have a process each. They start first, so the slowest are here, where they cannot hold up the end. */
const APART = [
  "test/{accuracy,package}.test.ts",
  "test/docs/*.test.ts",
  // Their tools would stay in the heap, and slow every later garbage collection.
  "test/browser/*.test.ts",
  "test/**/{page,firefox}.test.ts",
  // They mock a module, or look at which are loaded.
  "test/model/forged.test.ts",
  "test/formats/xml/loading.test.ts",
];

export default defineConfig({
  test: {
    // A project that had this too would ignore --maxWorkers.
    maxWorkers: "100%",
    // Projects start in the order of their names.
    projects: [
      { test: { ...COMMON, name: "apart", include: APART } },
      {
        test: {
          ...COMMON,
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
