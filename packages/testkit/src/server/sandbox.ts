import type { Handlers } from "../network/handlers.ts";
import { type ServeOptions, serveHandlers } from "./loopback.ts";

const PARENT_CHECK_MS = 250;

export interface SandboxOptions extends ServeOptions {
  handlers: Handlers;
  /** The config by which a connector reaches the sandbox at `url`. */
  config(url: string): object;
  /** Makes one change to the data. */
  mutate?(): void;
  /** Time between changes. Default: 1,000. */
  mutateEveryMs?: number;
}

/**
 * Runs a simulator as this process: serves it on loopback, prints one `{"config":…}` line, and keeps changing its
 * data. The process exits on SIGINT, SIGTERM or SIGHUP, or when its parent dies. SIGUSR2 stops the changes, so
 * that a copy can be compared with a quiet source.
 */
export async function runSandbox(options: SandboxOptions): Promise<void> {
  const { handlers, config, mutate, mutateEveryMs = 1_000 } = options;
  const parent = process.ppid;
  setInterval(() => process.ppid !== parent && process.exit(0), PARENT_CHECK_MS).unref();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(0));
  // The parent may have died before its id was read. Then nobody reads the config either.
  process.stdout.on("error", () => process.exit(0));

  const { url } = await serveHandlers(handlers, options);
  const changes = mutate && setInterval(mutate, mutateEveryMs);
  process.on("SIGUSR2", () => clearInterval(changes));
  process.stdout.write(`${JSON.stringify({ config: config(url) })}\n`);
}
