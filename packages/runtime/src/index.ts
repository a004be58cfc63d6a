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
export { collectionProblems, flowSchemaProblems } from "./schema/problems.ts";
