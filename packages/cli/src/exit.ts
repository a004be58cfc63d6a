export const EXIT = {
  ok: 0,
  /** A connector, a binding or the store failed, or `verify` found differences. */
  failed: 1,
  /** The arguments, flow.yaml or a config have to be corrected. */
  badInput: 2,
  /** `verify` could not finish, so nothing is known about the copy. */
  unverified: 3,
  /** Another process is writing the capture. */
  locked: 4,
  /** A signal came before the work was done. */
  interrupted: 130,
} as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** The command line asks for something that cannot be done. The message says what to type instead. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}
