import { stringifyJson } from "@weir/protocol";
import { type CollectionReport, type VerifyReport, verify } from "@weir/runtime";
import { callOptions, explaining, prepareCaptures } from "../captures.ts";
import { printJson, stderr, stdout } from "../display/output.ts";
import { type Cell, table } from "../display/table.ts";
import { count, plural, printable } from "../display/text.ts";
import { EXIT, type ExitCode } from "../exit.ts";
import type { ConnectorOptions, StoreOptions } from "../options.ts";
import { withStore } from "../store.ts";

const KINDS = ["missing", "stale", "extra"] as const;

export async function verifyCommand(
  options: ConnectorOptions & StoreOptions & { repair?: boolean },
): Promise<ExitCode> {
  const captures = await prepareCaptures(options);
  return withStore(options, { create: false }, async (store) => {
    const reports: VerifyReport[] = [];
    for (const prepared of captures) {
      const report = await explaining(prepared, options, () =>
        verify(prepared.capture, store, {
          ...callOptions(prepared.entry.name, options),
          repair: options.repair,
          onStep: (text) => options.json || stderr.line(stderr.paint("dim", printable(text))),
        }),
      );
      reports.push(report);
      if (!options.json) stdout.line(describe(report).join("\n"));
    }
    const ok = reports.every((report) => report.ok);
    if (options.json) printJson({ ok, captures: reports });
    return ok ? EXIT.ok : EXIT.failed;
  });
}

function describe({ capture, ok, collections }: VerifyReport): string[] {
  const fault = (value: number): Cell => (value > 0 ? { text: count(value), style: "red", right: true } : 0);
  const differing = collections.filter(
    (each) => each.changed > 0 || KINDS.some((kind) => each[kind].count > 0),
  );
  const rows = differing.map((each) => [
    each.collection,
    each.sourceRows,
    each.storedRows,
    ...KINDS.map((kind) => fault(each[kind].count)),
    each.changed || undefined,
    each.repaired || undefined,
  ]);
  const sum = (of: (report: CollectionReport) => number) =>
    collections.reduce((total, each) => total + of(each), 0);
  const faults = sum((each) => each.missing.count + each.stale.count + each.extra.count);
  const repaired = sum((each) => each.repaired);
  const changed = sum((each) => each.changed);
  const aside = changed > 0 ? `, apart from ${plural(changed, "row")} that changed during the check` : "";
  const held = collections.some((each) => each.held);
  const verdict = ok
    ? stdout.paint(
        "green",
        `${repaired > 0 ? `Repaired ${plural(repaired, "row")}. ` : ""}The copy equals the source${aside}.`,
      )
    : stdout.paint(
        "red",
        `The copy differs in ${plural(faults - repaired, "row")}.${held ? "" : ' Mend it with "weir verify --repair".'}`,
      );
  return [
    `${stdout.paint("bold", capture)}: compared ${plural(
      sum((each) => each.sourceRows),
      "row",
    )} in ${plural(collections.length, "collection")}`,
    ...table(
      stdout,
      ["COLLECTION", "SOURCE", "COPY", "MISSING", "STALE", "EXTRA", "CHANGING", "REPAIRED"],
      rows,
    ),
    ...collections.flatMap(examples).map((line) => `  ${printable(line)}`),
    verdict,
  ];
}

function examples(report: CollectionReport): string[] {
  const lines = KINDS.flatMap((kind) =>
    report[kind].examples.map(({ key, fields }) => {
      const where = fields?.length ? ` (differs in ${fields.join(", ")})` : "";
      return `${kind} in ${report.collection}: ${key.map((part) => stringifyJson(part)).join(", ")}${where}`;
    }),
  );
  return report.held ? [...lines, `${report.collection}: ${report.held}`] : lines;
}
