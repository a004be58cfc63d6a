import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, statSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { isJsonObject, type JsonObject, parseJson } from "@weir/protocol";
import { ConnectorError, spec } from "@weir/runtime";
import {
  configTemplate,
  isGenerated,
  readOrStartCatalog,
  shownPath,
  toYaml,
  writeGenerated,
} from "@weir/runtime/catalog";
import { printJson, stdout } from "../display/output.ts";
import { printable } from "../display/text.ts";
import { EXIT, type ExitCode, UsageError } from "../exit.ts";
import { interrupt } from "../interrupt.ts";
import type { CatalogOptions } from "../options.ts";
import { configPath, findConnector, findSandbox, runnable } from "../programs.ts";

type Sandbox = ChildProcessByStdio<null, Readable, null>;

export async function sandboxCommand(
  connector: string,
  options: CatalogOptions & { config?: string },
): Promise<ExitCode> {
  const { name, path: program } = findSandbox(connector);
  const path = configPath(name, options);
  if (!isGenerated(path) && (await isUnusedTemplate(path, connector, options))) rmSync(path);
  if (!isGenerated(path)) {
    throw new UsageError(
      `${shownPath(path)} is your own config, so it was left alone. Start the sandbox in an empty folder, ` +
        "which also keeps its rows out of your tables.",
    );
  }
  const sandbox = spawn(process.execPath, [program], { stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(sandbox, "close");
  interrupt.addEventListener("abort", () => sandbox.kill());
  process.on("SIGUSR2", () => sandbox.kill("SIGUSR2"));
  try {
    const config = await readConfig(sandbox, name);
    const note = `# It points ${name} at "weir sandbox". Capture a real account in another folder.`;
    writeGenerated(path, `${note}\n${toYaml(config)}`, 0o600);
    if (options.json) printJson({ ok: true, connector: name, configFile: path, config });
    else introduce(connector, shownPath(path), options);
    // Ctrl-C reaches the sandbox directly, so it may exit before this process has heard.
    const [code] = await closed;
    if (code === 0 || interrupt.aborted) return EXIT.ok;
    throw new ConnectorError(`The sandbox of ${name} stopped unexpectedly.`);
  } finally {
    sandbox.kill();
  }
}

/** Whether the config is as `weir discover` wrote it, and was never used with variables for a real account. */
async function isUnusedTemplate(
  path: string,
  connector: string,
  { source }: CatalogOptions,
): Promise<boolean> {
  if (!statSync(path).isFile()) return false;
  if (readOrStartCatalog(source).captures.some(({ bindings }) => bindings.length > 0)) return false;
  const { name, command } = findConnector([connector], process.cwd());
  const { configSchema } = await spec({ command: runnable(command), config: {} }, { signal: interrupt });
  return readFileSync(path, "utf8") === configTemplate(name, configSchema);
}

async function readConfig(sandbox: Sandbox, name: string): Promise<JsonObject> {
  for await (const line of createInterface({ input: sandbox.stdout })) {
    const message = line.startsWith('{"config":') ? parseJson(line) : undefined;
    if (!isJsonObject(message) || !isJsonObject(message.config)) continue;
    setImmediate(() => sandbox.stdout.resume());
    return message.config;
  }
  interrupt.throwIfAborted();
  throw new ConnectorError(`The sandbox of ${name} ended without printing a {"config":…} line.`);
}

function introduce(
  connector: string,
  path: string,
  { source, config }: CatalogOptions & { config?: string },
): void {
  const flags = source === "flow.yaml" ? "" : ` --source ${source}`;
  const commands = [
    `discover ${connector} --interval PT10S${flags}${config ? ` --config ${config}` : ""}`,
    `run${flags}`,
  ];
  stdout.line(
    `The sandbox is serving simulated data that keeps changing. Wrote ${stdout.paint("bold", path)}.`,
  );
  stdout.line("In another terminal, in this folder:\n");
  for (const command of commands) stdout.line(`  ${stdout.paint("cyan", printable(`weir ${command}`))}`);
  stdout.line("\nCtrl-C stops the sandbox and discards its data. Use a fresh store when you start it again.");
}
