import type { CaptureStatus } from "@weir/runtime";
import { chooseByName } from "../captures.ts";
import { printJson, stdout } from "../display/output.ts";
import { phaseCell } from "../display/phase.ts";
import { table } from "../display/table.ts";
import { ago, printable } from "../display/text.ts";
import { EXIT, type ExitCode } from "../exit.ts";
import type { StoreOptions } from "../options.ts";
import { withStore } from "../store.ts";

export function statusCommand(options: StoreOptions): Promise<ExitCode> {
  return withStore(options, { create: false }, async (store) => {
    const all = await store.status();
    const named = all.map((status) => ({ name: status.capture, status }));
    const captures = options.capture ? [chooseByName("stored capture", options.capture, named).status] : all;
    const ok = captures.every(({ error, bindings }) => !error && !bindings.some(({ failing }) => failing));
    if (options.json) printJson({ ok, store: store.label, captures });
    else if (captures.length === 0)
      stdout.line(`${store.label} holds no capture yet. Start one with "weir run".`);
    else stdout.line(captures.map((capture) => describe(capture).join("\n")).join("\n\n"));
    return ok ? EXIT.ok : EXIT.failed;
  });
}

function describe({ capture, running, committedAt, error, bindings }: CaptureStatus): string[] {
  const state = running ? stdout.paint("green", "running") : "not running";
  const rows = bindings.map(({ table, rows, phase, caughtUpAt, calls }) => {
    const settled = running || phase === "idle" || phase === "failed";
    const shown = settled ? phaseCell(phase) : { text: phase === "backfill" ? "backfill paused" : "stopped" };
    return [table, rows, shown, caughtUpAt ? ago(caughtUpAt) : "never", calls];
  });
  const remarks = bindings.flatMap(({ table, failing, lastError, notices }) => [
    ...(lastError
      ? [remark(failing ? "red" : "dim", table, lastError, failing ? "failed" : "last error")]
      : []),
    ...notices.map((notice) => `  ${stdout.paint("yellow", printable(`${table}: ${notice}`))}`),
  ]);
  return [
    `${stdout.paint("bold", printable(capture))}: ${state}, ${committedAt ? `last commit ${ago(committedAt)}` : "no commit yet"}`,
    ...table(stdout, ["TABLE", "ROWS", "PHASE", "FRESH AS OF", "API CALLS"], rows),
    ...remarks,
    ...(error ? [remark("red", "The connector", error, "failed")] : []),
  ];
}

function remark(
  style: "red" | "dim",
  subject: string,
  { at, message }: { at: string; message: string },
  verb: string,
) {
  return `  ${stdout.paint(style, printable(`${subject}, ${verb} ${ago(at)}: ${message}`))}`;
}
