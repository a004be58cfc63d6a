import type { Company } from "../company/company.ts";
import { formatIso } from "../time.ts";
import { type Refusal, schemaError } from "./errors.ts";
import type { Answer } from "./faults.ts";
import { parseQuery, type Query } from "./parse-query.ts";
import { type Element, leaves, tag } from "./xml.ts";

const FUNCTIONS = [
  "getAPISession",
  "query",
  "lookup",
  "inspect",
  "getDimensions",
  "readUserFormatting",
] as const;

/** One function of a request. */
export interface Call {
  name: (typeof FUNCTIONS)[number];
  object: string | undefined;
  query: Query | undefined;
  controlid: string;
  element: Element;
}

export interface Envelope {
  control: Element;
  authentication: Element;
  transaction: boolean;
  calls: Call[];
}

function parseCall(wrapper: Element): Call {
  const [element, extra] = wrapper.children;
  const name = FUNCTIONS.find((known) => known === element?.name);
  const controlid = wrapper.attribute("controlid");
  if (!element || !name || extra)
    throw schemaError(`Element 'function': Expected is one of ( ${FUNCTIONS.join(", ")} ).`);
  if (!controlid) throw schemaError("Element 'function': The attribute 'controlid' is required but missing.");
  const query = name === "query" ? parseQuery(element) : undefined;
  return { name, object: element.optional("object")?.text, query, controlid, element };
}

export function parseEnvelope(request: Element): Envelope {
  const control = request.sequence("control", "operation").required("control");
  control
    .allow("senderid", "password", "controlid", "uniqueid", "dtdversion", "includewhitespace")
    .required("controlid");
  if (control.required("dtdversion").text !== "3.0")
    throw schemaError("Element 'dtdversion': Expected is 3.0.");
  const operation = request.required("operation").sequence("authentication", "content");
  const calls = operation.required("content").allow("function").children.map(parseCall);
  if (calls.length === 0) throw schemaError("Element 'content': Missing child element(s).");
  const transaction = operation.attribute("transaction") === "true";
  return { control, authentication: operation.required("authentication"), transaction, calls };
}

function errorMessage({ text, level }: Refusal): string {
  const blanks =
    level === "gateway" ? {} : { errorno: "", description: "", description2: "", correction: "" };
  return text ? tag("errormessage", tag("error", leaves({ ...blanks, ...text }))) : "";
}

function respond(control: Element | undefined, status: string, markup: string, httpStatus = 200): Answer {
  const echoed = ["senderid", "controlid", "uniqueid", "dtdversion"].map((name) =>
    control ? leaves({ [name]: control.optional(name)?.text }) : "",
  );
  const root = tag("response", tag("control", leaves({ status }) + echoed.join("")) + markup);
  const compact = control?.optional("includewhitespace")?.text === "false";
  const body = compact ? root : root.replace(/(<\/[^>]+>)(?=<)|(?<=>)(?=<[^/])/g, "$1\n  ");
  return {
    status: httpStatus,
    type: 'text/xml; encoding="UTF-8"',
    body: `<?xml version="1.0" encoding="UTF-8"?>\n${body}`,
  };
}

/** The answer when no function ran. */
export function refusedAnswer(control: Element | undefined, refusal: Refusal): Answer {
  if (refusal.level !== "authentication") {
    return respond(
      refusal.level === "gateway" ? undefined : control,
      "failure",
      errorMessage(refusal),
      refusal.status,
    );
  }
  const authentication = tag("authentication", leaves({ status: "failure", userid: "", companyid: "" }));
  return respond(control, "success", tag("operation", authentication + errorMessage(refusal)));
}

/** `outcome` is a `data` element, or why there is none. */
export function result({ name, controlid }: Call, outcome: string | Refusal, failedAs = "failure"): string {
  const [status, markup] =
    typeof outcome === "string" ? ["success", outcome] : [failedAs, errorMessage(outcome)];
  return tag("result", leaves({ status, function: name, controlid }) + markup);
}

export function resultsAnswer(
  control: Element,
  caller: { userid: string; companyid: string; locationid: string },
  results: string[],
  company: Company,
): Answer {
  const { quirks } = company;
  const after = (ms: number) => formatIso(Math.floor((company.now() + ms) / 1000), quirks.serverZone, quirks);
  const timeout = quirks.reportsSessionTimeout ? { sessiontimeout: after(quirks.sessionMs) } : {};
  const authentication = leaves({ status: "success", ...caller, sessiontimestamp: after(0), ...timeout });
  return respond(
    control,
    "success",
    tag("operation", tag("authentication", authentication) + results.join("")),
  );
}
