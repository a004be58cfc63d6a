// undici is CommonJS, so unused parts of it cannot be shaken out. Its fetch, WebSocket, cache and mocks would be
// over half of a connector, to be parsed at every start. The SDK pins its version, and uses only `Agent.dispatch`.
const UNDICI_AGENT = `export { default as Agent } from "undici/lib/dispatcher/agent.js";`;

const undiciAgentOnly = {
  name: "undici-agent-only",
  setup(build) {
    build.onResolve({ filter: /^undici$/ }, ({ importer, resolveDir }) =>
      /undici-transport\.[jt]s$/.test(importer)
        ? { path: "agent", namespace: "undici", pluginData: resolveDir }
        : undefined,
    );
    build.onLoad({ filter: /^agent$/, namespace: "undici" }, ({ pluginData }) => ({
      contents: UNDICI_AGENT,
      resolveDir: pluginData,
    }));
  },
};

/** How Weir's TypeScript becomes a program that Node 20 can run. */
export const programOptions = {
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20.19",
  // libsql is native code, and pg only loads pg-native when asked to.
  external: ["libsql", "pg-native"],
  // Bundled CommonJS dependencies call require(), which ES modules lack.
  banner: { js: 'import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);' },
  plugins: [undiciAgentOnly],
  // Less to parse at each start. Names are kept, for stack traces.
  minifyWhitespace: true,
  lineLimit: 200,
  logLevel: "warning",
};
