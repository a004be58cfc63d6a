import { chooseByName } from "../captures.ts";
import { stdout } from "../display/output.ts";
import { EXIT, type ExitCode } from "../exit.ts";
import { interrupt } from "../interrupt.ts";
import type { StoreOptions } from "../options.ts";
import { withStore } from "../store.ts";

export function exportCommand(wanted: string, options: StoreOptions): Promise<ExitCode> {
  return withStore(options, { create: false }, async (store) => {
    const { name } = chooseByName("stored collection", wanted, await store.collections());
    for await (const documents of store.export(name)) {
      interrupt.throwIfAborted();
      if (!(await stdout.jsonLines(documents))) break;
    }
    return EXIT.ok;
  });
}
