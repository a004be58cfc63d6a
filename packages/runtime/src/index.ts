export { check, discover, spec } from "./connector/calls.ts";
export type { CallOptions } from "./connector/process.ts";
export { ConnectorError, LockedError, RuntimeError, SetupError, StoreError } from "./errors.ts";
export type { Binding, Capture, Collection, Endpoint } from "./model.ts";
export type {
  BindingActivity,
  BindingStatus,
  CaptureStatus,
  CaptureSummary,
  CheckedBinding,
  CollectionReport,
  Failure,
  Faults,
  Phase,
  RunEvent,
  RunSummary,
  VerifyReport,
} from "./reports.ts";
export type { PreviewDocument } from "./run/preview.ts";
export { preview } from "./run/preview.ts";
export { run } from "./run/run.ts";
export type { RunOptions } from "./run/supervisor.ts";
export { collectionProblems, flowSchemaProblems } from "./schema/problems.ts";
export type { Store } from "./store/store.ts";
export { openStore } from "./store/store.ts";
export type { VerifyOptions } from "./verify/verify.ts";
export { verify } from "./verify/verify.ts";
