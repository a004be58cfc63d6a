import { defineConfig } from "vitest/config";

export default defineConfig({ test: { globalSetup: "test/support/bundle.js", testTimeout: 120_000 } });
