export interface ErrorText {
  errorno?: string;
  description?: string;
  description2?: string;
  correction?: string;
}

/** A failure, and the level of the envelope that reports it. The gateway's has no echoed control fields. */
export class Refusal extends Error {
  readonly level: "gateway" | "control" | "authentication" | "result";
  /** A failed result may give no reason. */
  readonly text: ErrorText | undefined;
  readonly status: number;

  constructor(level: Refusal["level"], text?: ErrorText, status = 200) {
    super(text?.description2 ?? text?.description);
    this.level = level;
    this.text = text;
    this.status = status;
  }
}

const SUPPORT_ID = " [Support ID: Zx4%7EQ0a1%7EbW9]";

export const failure = (errorno: string | undefined, reason: string, correction?: string) =>
  new Refusal("result", { errorno, description2: reason + SUPPORT_ID, correction });

export const processingError = (correction?: string) =>
  failure("DL02000001", "There was an error processing the request.", correction);

export const schemaError = (reason: string) =>
  new Refusal("control", { errorno: "XL03000003", description2: `XML Parse schema error: ${reason}` });

export const signInError = (
  level: "control" | "authentication",
  description2: string,
  more: ErrorText = {},
) => new Refusal(level, { errorno: "XL03000006", description2, ...more });

export const gatewayError = (errorno: string, description: string, status: number) =>
  new Refusal("gateway", { errorno, description }, status);

export const SIGN_IN_REFUSALS = {
  "bad-login": () => signInError("authentication", `Sign-in information is incorrect${SUPPORT_ID}`),
  "http-401": () =>
    gatewayError("XMLGW_JPP0002", "Sign-in information is incorrect. Please check your request.", 401),
  "gw-0011": () => gatewayError("GW-0011", "Invalid Request [Request ID: 7f3a]", 400),
};
