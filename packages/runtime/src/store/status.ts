import type { Validation } from "../model.ts";
import type { BindingStatus, CaptureStatus } from "../reports.ts";
import { type BindingRecord, bindingRecords } from "./bindings.ts";
import type { Connection } from "./driver.ts";
import { relationExists } from "./format.ts";
import { Table } from "./table.ts";

export interface SavedBinding extends Omit<BindingStatus, "table" | "rows"> {
  /** As in {@link BindingRecord}. */
  path: string;
}

/** What a run leaves in the store for `weir status`. */
export interface SavedStatus extends Pick<CaptureStatus, "connectorStatus" | "error"> {
  bindings: SavedBinding[];
  validation?: Validation;
}

/** Everything about each capture but whether it is running. */
export async function readStatus(db: Connection): Promise<Omit<CaptureStatus, "running">[]> {
  const captures = await db.query<{ name: string; committed_at: string | null; status: string | null }>(
    "SELECT name, committed_at, status FROM _weir_captures ORDER BY name",
  );
  const records = await bindingRecords(db);
  const statuses = [];
  for (const { name: capture, committed_at, status } of captures) {
    const { validation: _, ...saved }: SavedStatus = status ? JSON.parse(status) : { bindings: [] };
    const bindings: BindingStatus[] = [];
    for (const { path, ...binding } of saved.bindings) {
      const table = await Table.find(db, binding.collection);
      if (!table) continue;
      const writers = records.filter(({ collection }) => collection === binding.collection);
      const own = writers.filter((record) => record.capture === capture && record.path === path);
      const owners = own.length === writers.length ? undefined : own.map(({ id }: BindingRecord) => id);
      const rows = (await relationExists(db, table.name)) ? await table.count(owners) : 0;
      bindings.push({ ...binding, table: table.name, rows });
    }
    statuses.push({ ...saved, capture, committedAt: committed_at ?? undefined, bindings });
  }
  return statuses;
}
