import * as z from "zod";

/**
 * A binding's progress, logged as `fields.progress`, because Flow's protocol has no message for it.
 * Counts start from zero in each run.
 */
export const bindingProgress = z.object({
  /** Index into the bindings of `open`. */
  binding: z.number(),
  name: z.string(),
  phase: z.enum(["starting", "backfill", "changes", "snapshot", "scan", "idle", "failed"]),
  documents: z.number(),
  deletes: z.number(),
  /** Rows that the read under way is expected to bring in all, where the API says. */
  total: z.number().optional(),
  calls: z.number(),
  /** Every row of the source has been sent under this binding's state key: "backfill complete". */
  complete: z.boolean(),
  /**
   * How many checkpoints the run had written. stderr can overtake stdout, so a runtime must commit that
   * many before it acts on `complete` or `caughtUpAt`.
   */
  checkpoints: z.number(),
  /** When the latest poll that succeeded in full began (RFC 3339). */
  caughtUpAt: z.string().optional(),
  error: z.string().optional(),
  /** Standing warnings, such as deletes being held. */
  notices: z.array(z.string()).optional(),
});
export type BindingProgress = z.infer<typeof bindingProgress>;
