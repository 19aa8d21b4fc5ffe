import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,services}/*/src/**/*.test.ts", "test/**/*.test.ts"],
    setupFiles: ["test/support/setup.ts"],
    reporters: ["default", "./test/support/total-reporter.ts"],
    // These only end a hang. No test asserts on speed.
    testTimeout: 60_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
    maxWorkers: 2,
    // The workspaces are built already, and Node loads them faster than Vite.
    server: { deps: { external: [/\/(packages|services)\/[^/]+\/dist\//] } },
  },
});
