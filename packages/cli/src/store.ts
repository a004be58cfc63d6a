import { dirname, join } from "node:path";
import { openStore, type Store } from "@weir/runtime";
import { UsageError } from "./exit.ts";
import type { StoreOptions } from "./options.ts";

/** Opens the store that the options name, for the length of `work`. */
export async function withStore<Result>(
  { store: given, source }: StoreOptions,
  mode: { create: boolean },
  work: (store: Store) => Promise<Result>,
): Promise<Result> {
  // An unset shell variable must not quietly send the data somewhere else.
  if (given === "") throw new UsageError("--store or WEIR_STORE is empty. Give a file or a postgres:// URL.");
  const store = await openStore(given ?? join(dirname(source), "weir.db"), mode);
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}
