// What a simulator needs to run as a program. It loads no test runner and no store.
export type { Handlers } from "../network/handlers.ts";
export { cutResponse } from "../network/handlers.ts";
export { Random } from "../random.ts";
export type { Lag } from "../versioned-table.ts";
export { VersionedTable } from "../versioned-table.ts";
export type { LoopbackServer, ServeOptions } from "./loopback.ts";
export { serveHandlers } from "./loopback.ts";
export type { SandboxOptions } from "./sandbox.ts";
export { runSandbox } from "./sandbox.ts";
