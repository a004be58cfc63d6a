import type { BindingProgress, Json, LogRecord } from "@weir/protocol";

/** `running` is for a connector that has not said what it is doing. */
export type Phase = BindingProgress["phase"] | "running";

/** What one binding has done since `run` was called, across restarts of its connector. */
export interface BindingActivity {
  name: string;
  collection: string;
  phase: Phase;
  /** Committed documents, other than deletes. */
  documents: number;
  deletes: number;
  /** Rows dropped because a raised `backfill` did not bring them back. */
  pruned: number;
  /** Rows that the read under way is expected to bring, where the API says. */
  total?: number;
  /** API calls, if the connector reports them. */
  calls?: number;
  /** The copy holds every change made before this time (RFC 3339). */
  caughtUpAt?: string;
  /** Why the binding is failing now. */
  error?: string;
  /** Standing warnings, such as deletes being held. */
  notices: string[];
}

export type RunEvent = { capture: string } & (
  | { type: "log"; log: LogRecord }
  | { type: "opened" }
  | { type: "progress"; bindings: BindingActivity[] }
  /** The connector has ended. Without `restartInMs` it will not start again. */
  | { type: "exited"; error?: string; restartInMs?: number }
);

export interface CaptureSummary {
  capture: string;
  /** Neither the capture nor any binding was failing at the end. */
  ok: boolean;
  error?: string;
  restarts: number;
  bindings: BindingActivity[];
}

export interface RunSummary {
  ok: boolean;
  /** The signal ended the run. */
  stopped: boolean;
  elapsedMs: number;
  captures: CaptureSummary[];
}

export interface Failure {
  message: string;
  /** RFC 3339. */
  at: string;
}

export interface BindingStatus {
  name: string;
  collection: string;
  table: string;
  rows: number;
  /** The last phase reported, which is current only while the capture is running. */
  phase: Phase;
  backfill: number;
  caughtUpAt?: string;
  /** API calls since the latest `run` began, and in all runs. */
  calls?: number;
  totalCalls?: number;
  /** `lastError` still applies. */
  failing: boolean;
  lastError?: Failure;
  notices: string[];
}

export interface CaptureStatus {
  capture: string;
  /** A process holds the capture's lock. */
  running: boolean;
  committedAt?: string;
  /** The connector's own status line. */
  connectorStatus?: string;
  /** Why the connector last ended, unless it has opened since. */
  error?: Failure;
  bindings: BindingStatus[];
}

export interface Faults {
  count: number;
  /** The first few. `fields` names the top-level fields in which a stale row's document differs. */
  examples: { key: Json[]; fields?: string[] }[];
}

export interface CollectionReport {
  collection: string;
  sourceRows: number;
  storedRows: number;
  /** Rows that this source lacks, and that were written by a capture or binding outside the check. */
  unchecked: number;
  missing: Faults;
  stale: Faults;
  extra: Faults;
  /** How many of those faults the next poll would mend by itself. */
  behind: number;
  /** Rows that differ because they changed during the check. They are not faults. */
  changed: number;
  repaired: number;
  /** Why a repair left the extra rows in place. */
  held?: string;
}

export interface VerifyReport {
  capture: string;
  /** No fault was found, or all were repaired. */
  ok: boolean;
  collections: CollectionReport[];
}

export interface CheckedBinding {
  name: string;
  collection: string;
  resourcePath: string[];
  /** Why the connector cannot read this binding at present. The others can still run. */
  unavailable?: string;
}
