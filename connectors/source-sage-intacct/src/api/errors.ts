import { TransientError } from "@weir/sdk";

/** The part of the envelope that reported a failure. */
export type Level = "control" | "authentication" | "result";

export type SageErrorKind =
  | "bad-sender"
  | "sender-not-authorized"
  | "company-expired"
  /** A login was refused, or a session has ended. Only the request tells which. */
  | "sign-in"
  | "bad-fields"
  | "denied"
  | "unknown-object"
  /** The catch-all, which a smaller query may avoid. */
  | "processing"
  | "bad-request"
  | "other";

/** A failure that Sage reported in an envelope. */
export class SageError extends Error {
  override readonly name = "SageError";

  constructor(
    message: string,
    readonly kind: SageErrorKind,
  ) {
    super(message);
  }

  /** Those of `selected` that a "bad-fields" error names, alone or after the object's name. */
  fieldsAmong(selected: readonly string[]): string[] {
    const list = this.message.split(BAD_FIELDS)[1] ?? "";
    const named = list
      .toUpperCase()
      .split(/[\s,:[\]]+/)
      .map((name) => name.replace(/\.$/, ""));
    const among = (names: string[]) => selected.filter((field) => names.includes(field.toUpperCase()));
    const exact = among(named);
    return exact.length > 0 ? exact : among(named.map((name) => name.slice(name.indexOf(".") + 1)));
  }
}

export function isSageError(error: unknown, ...kinds: SageErrorKind[]): error is SageError {
  return error instanceof SageError && kinds.includes(error.kind);
}

const BAD_FIELDS = /fields cannot be queried|Field requested is not valid/i;
const THROTTLED =
  /GW-0010|rate limit exceeded|Temporarily Off-?line|Try Again Later|too many operations running/i;

/** Codes are shared between unrelated faults and are sometimes absent, so the text counts too. The first match wins. */
const SIGNALS: [SageErrorKind, RegExp, Level?][] = [
  ["bad-fields", BAD_FIELDS],
  ["bad-fields", /XL03000010/],
  ["company-expired", /PL04000055/],
  ["sender-not-authorized", /Invalid Web Services Authorization|not authorized to make Web Services/i],
  ["sign-in", /XMLGW_JPP0002|GW-0011/],
  ["bad-sender", /XL03000006/, "control"],
  ["denied", /PL04000005|do not have permission|cannot be performed on objects of type/i, "result"],
  ["unknown-object", /Query Failed|Object definition .* not found/, "result"],
  ["processing", /DL02000001/],
  ["sign-in", /^/, "authentication"],
  ["bad-request", /XL03000003/],
  // A failed result with no message.
  ["processing", /^$/],
];

export function isThrottle(text: string): boolean {
  return THROTTLED.test(text);
}

/** The error for the text of an envelope's `errormessage`. */
export function errorFor(level: Level, text: string): SageError | TransientError {
  const words = text
    .replace(/\[(Support|Request) ID:[^\]]*\]/g, "")
    .replace(/\s+/g, " ")
    .trim();
  // Sage echoes the session id, perhaps cut short, where no list of secrets would match it.
  const message = `Sage answered: ${words.replace(/(Invalid session).*/i, "$1") || "failure, with no reason"}`;
  if (isThrottle(words)) return new TransientError(message, "throttled");
  const signal = SIGNALS.find(([, pattern, at = level]) => at === level && pattern.test(words));
  return new SageError(message, signal?.[0] ?? "other");
}
