import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Capture, type Captured } from "../measure/capture.ts";
import { LineCounter } from "../measure/lines.ts";
import { type MeasureOptions, measure } from "../measure/process.ts";
import { inRepository, scratchFolder } from "../paths.ts";
import type { Server } from "../servers/server.ts";
import type { Subject } from "./subjects.ts";

export interface Peer {
  label: string;
  /** Too slow to repeat. */
  once?: boolean;
  /** Installs it in a throwaway folder, and gives a way to run it. Throws if it cannot be had. */
  install(): (subject: Subject, server: Server) => Promise<Captured>;
}

const ESTUARY = "estuary-cdk==0.3.0.dev31";
const AIRBYTE = "airbyte-cdk==7.39.1";
const INTACCT = "@intacct/intacct-sdk@2.2.1";

const peerFile = (name: string) => inRepository(`bench/peers/${name}`);

/** Returns the virtual environment's bin folder. */
function pipInstall(requirement: string): string {
  const folder = scratchFolder();
  execFileSync("python3", ["-m", "venv", folder], { stdio: "pipe" });
  execFileSync(join(folder, "bin/pip"), ["install", "--quiet", requirement], { stdio: "pipe" });
  return join(folder, "bin");
}

async function countLines(command: string[], prefix: string, rows: number, options: MeasureOptions = {}) {
  const lines = new LineCounter(prefix);
  const usage = await measure(command, { ...options, onOutput: lines.take });
  lines.expect(rows);
  return { ...usage, documents: lines.count };
}

const estuary = (throttle: "on" | "off"): Peer => ({
  label: throttle === "on" ? "estuary-cdk, stock" : "estuary-cdk, throttle off",
  once: throttle === "on",
  install() {
    const python = join(pipInstall(ESTUARY), "python");
    const command = ["env", `THROTTLE=${throttle}`, python, peerFile("estuary_ashby.py")];
    return ({ stream, rows }, { config }) => new Capture(command, config, stream).run({ expect: rows });
  },
});

const airbyte: Peer = {
  label: "airbyte-cdk, declarative",
  install() {
    const bin = pipInstall(AIRBYTE);
    return ({ stream, rows }, { config }) => {
      const modes = { sync_mode: "full_refresh", destination_sync_mode: "overwrite" };
      const streams = [
        { stream: { name: stream, json_schema: {}, supported_sync_modes: [modes.sync_mode] }, ...modes },
      ];
      const settings = { api_key: config.credentials?.access_token, base_url: config.advanced?.base_url };
      writeFileSync(join(bin, "catalog.json"), JSON.stringify({ streams }));
      writeFileSync(join(bin, "config.json"), JSON.stringify(settings));
      const files = ["--config", "config.json", "--catalog", "catalog.json"];
      const command = [join(bin, "source-declarative-manifest"), "read", ...files];
      const manifest = ["--manifest-path", peerFile("airbyte_ashby.yaml")];
      return countLines([...command, ...manifest], '{"type":"RECORD"', rows, { cwd: bin });
    };
  },
};

const intacct: Peer = {
  label: "@intacct/intacct-sdk",
  once: true,
  install() {
    const folder = scratchFolder();
    execFileSync("npm", ["install", "--ignore-scripts", "--prefix", folder, INTACCT], { stdio: "pipe" });
    return ({ stream, rows }, { config }) =>
      countLines([process.execPath, peerFile("intacct-sdk.cjs"), stream], "{", rows, {
        input: JSON.stringify(config),
        env: { NODE_PATH: join(folder, "node_modules") },
      });
  },
};

/** Not a connector, but a measure of what the network and the output cost. It needs no install, so it always runs. */
export const BARE_ASHBY: Peer = {
  label: "a bare Node script",
  install:
    () =>
    ({ stream, rows }, { config }) =>
      new Capture([process.execPath, peerFile("bare-ashby.cjs")], config, stream).run({ expect: rows }),
};

export const PEERS: Record<Subject["api"], Peer[]> = {
  sage: [intacct],
  ashby: [estuary("off"), estuary("on"), airbyte],
  ads: [],
};
