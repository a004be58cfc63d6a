import * as z from "zod";

export const LOG_LEVELS = ["trace", "debug", "info", "warn", "error"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** One line of a connector's stderr. A last error with `fields.fatal` says that a restart could only do harm. */
export interface LogRecord {
  ts?: string;
  level: LogLevel;
  message: string;
  fields?: Record<string, unknown>;
}

/** Set to "1" by a runtime that wants the connector to poll now, catch up and exit. */
export const ONCE_VARIABLE = "WEIR_ONCE";
/** Set to "1" by a runtime that shows live progress. Without it, progress is logged once a minute. */
export const LIVE_PROGRESS_VARIABLE = "WEIR_LIVE_PROGRESS";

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
