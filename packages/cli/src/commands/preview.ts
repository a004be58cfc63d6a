import { preview } from "@weir/runtime";
import { callOptions, chooseByName, prepareCaptures } from "../captures.ts";
import { stdout } from "../display/output.ts";
import { EXIT, type ExitCode } from "../exit.ts";
import { interrupt } from "../interrupt.ts";
import type { ConnectorOptions } from "../options.ts";
import { explaining } from "../unknown-streams.ts";

export async function previewCommand(
  wanted: string[],
  options: ConnectorOptions & { limit?: number },
): Promise<ExitCode> {
  const captures = await prepareCaptures(options);
  const targets = captures.flatMap(({ capture }) =>
    capture.bindings.map(({ collection }) => collection.name),
  );
  const all = [...new Set(targets)].map((name) => ({ name }));
  const chosen =
    wanted.length > 0 ? wanted.map((name) => chooseByName("enabled collection", name, all)) : all;
  let remaining = options.limit ?? Number.POSITIVE_INFINITY;

  for (const prepared of captures) {
    const bindings = prepared.capture.bindings.filter(({ collection }) =>
      chosen.some(({ name }) => name === collection.name),
    );
    if (bindings.length === 0 || remaining <= 0) continue;
    await explaining(prepared, options, async () => {
      const batches = preview({ ...prepared.capture, bindings }, callOptions(prepared.entry.name, options));
      for await (const batch of batches) {
        const lines = batch.slice(0, remaining).map(({ collection, json }) => `["${collection}",${json}]`);
        remaining = (await stdout.jsonLines(lines)) ? remaining - lines.length : 0;
        if (remaining <= 0) break;
      }
    });
    interrupt.throwIfAborted();
  }
  return EXIT.ok;
}
