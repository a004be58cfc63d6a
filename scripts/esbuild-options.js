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
  logLevel: "warning",
};
