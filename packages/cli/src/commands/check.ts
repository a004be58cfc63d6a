import { check } from "@weir/runtime";
import { formatProblem } from "@weir/runtime/catalog";
import { callOptions, prepareCaptures } from "../captures.ts";
import { printJson, stdout } from "../display/output.ts";
import { count, plural, printable } from "../display/text.ts";
import { EXIT, type ExitCode } from "../exit.ts";
import type { ConnectorOptions } from "../options.ts";
import { explaining, findUnknownStreams } from "../unknown-streams.ts";

export async function checkCommand(options: ConnectorOptions): Promise<ExitCode> {
  const captures = [];
  for (const prepared of await prepareCaptures(options)) {
    const { name } = prepared.capture;
    const bindings = await explaining(prepared, options, () =>
      check(prepared.capture, callOptions(name, options)),
    );
    const refused = bindings.filter(({ unavailable }) => unavailable !== undefined);
    const problems = await findUnknownStreams(
      prepared,
      refused.map(({ unavailable }) => unavailable).join(" "),
      options,
    );
    captures.push({ capture: name, ok: refused.length === 0, bindings, problems });
    if (options.json) continue;
    const verdict =
      refused.length === 0
        ? `${stdout.paint("green", "ok")}. The config, the credentials and ${plural(bindings.length, "binding")} are good.`
        : `${count(refused.length)} of ${plural(bindings.length, "binding")} cannot be read. Grant access, or disable them.`;
    stdout.line(`${stdout.paint("bold", name)}: ${verdict}`);
    for (const { unavailable = "" } of refused)
      stdout.line(`  ${stdout.paint("red", printable(unavailable))}`);
    for (const problem of problems) stdout.line(`  ${printable(formatProblem(problem))}`);
  }
  const ok = captures.every((capture) => capture.ok);
  if (options.json) printJson({ ok, captures });
  return ok ? EXIT.ok : EXIT.failed;
}
