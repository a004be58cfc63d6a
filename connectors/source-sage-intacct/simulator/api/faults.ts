import { failure, gatewayError, processingError, Refusal, SIGN_IN_REFUSALS } from "./errors.ts";

export interface Answer {
  status: number;
  type: string;
  body: string;
}

const page = (status: number, text: string) => (): Answer => ({
  status,
  type: "text/html",
  body: `<!DOCTYPE html><html><head><title>${text}</title></head><body><h1>${text}</h1><hr></body></html>`,
});

/** Failures reported inside an envelope, in place of the answer. */
export const REFUSALS = {
  ...SIGN_IN_REFUSALS,
  "gw-0010": () => gatewayError("GW-0010", "Too many requests. Please try again later.", 429),
  "demo-expired": () =>
    new Refusal("control", {
      errorno: "PL04000055",
      description2: "This company is a demo company and has expired.",
    }),
  "rate-limit-text": () => new Refusal("control", { description2: "API rate limit exceeded" }),
  "too-many-operations": () => failure(undefined, "There are too many operations running for this company"),
  "try-again-later": () => processingError("Please Try Again Later"),
  "processing-error": () => processingError(),
  "no-reason": () => new Refusal("result"),
};

/** Answers that do not come from the API at all. */
export const PAGES = {
  "off-line": page(200, "The Service is Temporarily Off-line"),
  "http-500": page(500, "Internal server error"),
  "http-502": page(502, "Bad gateway"),
  "http-503": page(503, "Service unavailable"),
  "http-524": page(524, "A timeout occurred"),
};

/** Damage to a good answer. HTTP reports nothing amiss. */
export const DAMAGE = {
  cut: (body: string) => body.slice(0, body.length >> 1),
  /** Stops just after a row, so that all it lacks is the rest. */
  "cut-after-row": (body: string) =>
    body.slice(
      0,
      body.startsWith("[") ? Math.max(body.indexOf("},{"), 0) + 1 : body.search(/<\/(data|response)>/),
    ),
  "empty-body": () => "",
  "extra-root": (body: string) => (body.startsWith("<") ? `${body}<debug>done</debug>` : body),
};

export type Fault =
  keyof typeof REFUSALS | keyof typeof PAGES | keyof typeof DAMAGE | "hang" | "reset" | "session-dies";

export const isIn = <Table extends object>(table: Table, fault: unknown): fault is keyof Table =>
  typeof fault === "string" && Object.hasOwn(table, fault);

/** The faults that pass by themselves. */
export const PASSING_FAULTS = [
  "gw-0010",
  "rate-limit-text",
  "too-many-operations",
  "try-again-later",
  "processing-error",
  "no-reason",
  "off-line",
  "http-500",
  "http-502",
  "http-503",
  "http-524",
  "cut",
  "cut-after-row",
  "empty-body",
  "extra-root",
  "hang",
  "reset",
  "session-dies",
] as const satisfies Fault[];
