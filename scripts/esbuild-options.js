// undici is CommonJS, so unused parts of it cannot be shaken out. Its fetch, WebSocket, cache and mocks would be
// over half of a connector, to be parsed at every start. The SDK pins its version, and uses only `Agent.dispatch`,
// over HTTP/1.1 and with text bodies.
const UNDICI_AGENT = 'exports.Agent = require("undici/lib/dispatcher/agent.js");';
const UNREACHED = /[\\/](?:web[\\/]fetch[\\/]body|dispatcher[\\/]client-h2)\.js$/;

const withoutUnreached = {
  name: "without-unreached",
  setup: (build) => build.onLoad({ filter: UNREACHED }, () => ({ contents: "" })),
};

const undiciAgentOnly = {
  name: "undici-agent-only",
  setup(build) {
    build.onResolve({ filter: /^undici$/ }, ({ importer, resolveDir }) =>
      /undici-transport\.[jt]s$/.test(importer)
        ? { path: "agent", namespace: "undici", pluginData: resolveDir }
        : undefined,
    );
    // Bundled apart, so that a connector that imports undici for itself gets all of it.
    build.onLoad({ filter: /^agent$/, namespace: "undici" }, async ({ pluginData }) => {
      const { outputFiles } = await build.esbuild.build({
        stdin: { contents: UNDICI_AGENT, resolveDir: pluginData },
        bundle: true,
        platform: "node",
        minify: true,
        plugins: [withoutUnreached],
        write: false,
      });
      return { contents: outputFiles[0].text };
    });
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
  banner: { js: 'const require=process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  plugins: [undiciAgentOnly],
  // Less to parse at each start, with stack traces that need no source map.
  minifyWhitespace: true,
  lineLimit: 200,
  logLevel: "warning",
};
