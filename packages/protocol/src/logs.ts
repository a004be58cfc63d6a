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
