import { TransientError } from "@weir/sdk";
import { errorFor, isThrottle, type Level } from "./errors.ts";
import { jsonRows, parsedRows, type RawRow, type Rows } from "./rows.ts";
import { all, childNames, parseXml, textAt, type XmlNode } from "./xml.ts";

/** A successful answer: bare JSON rows, or the `data` of an envelope. */
export interface Answer {
  rows?: Rows;
  data?: XmlNode;
  /** Sage's clock, in epoch milliseconds. Only an envelope shows it. */
  serverTime?: number;
}

/**
 * Reads a response body. Throws `SageError` for a failure that Sage reports, and `TransientError` for a throttle
 * or a body that is cut or garbled.
 */
export function readAnswer(body: string): Answer {
  if (/^\s*\[/.test(body)) return { rows: jsonRows(body) };
  const [first] = readResults(body);
  if (first instanceof Error) throw first;
  if (!first) throw new TransientError("Sage's answer holds no result.");
  return first;
}

/** The outcome of each function in an envelope. Throws if none of them ran. */
export function readResults(body: string): (Answer | Error)[] {
  const response = parseEnvelope(body);
  const [operation] = all(response, "operation");
  if (operation === undefined) throw failure("control", response);
  const status = textAt(operation, "authentication", "status");
  if (status === "failure") throw failure("authentication", operation);
  if (all(operation, "errormessage").length > 0) throw failure("result", operation);
  const serverTime = Date.parse(textAt(operation, "authentication", "sessiontimestamp")) || undefined;
  return all(operation, "result").map((result) =>
    textAt(result, "status") === "success"
      ? { data: all(result, "data")[0], serverTime }
      : failure("result", result),
  );
}

/** The rows of a query's answer, in either format. */
export function pageOf({ rows, data }: Answer): Rows {
  if (rows) return rows;
  // An empty page ends a read, so a missing one must not pass for it.
  if (data === undefined) throw new TransientError("Sage's answer to a query holds no data.");
  const found = childNames(data)
    .flatMap((object) => all(data, object))
    .map((row) => Object.fromEntries(childNames(row).map((field) => [field, textAt(row, field)])));
  return parsedRows(found);
}

/** The same, all parsed at once. */
export function rowsOf(answer: Answer): RawRow[] {
  return pageOf(answer).all();
}

function parseEnvelope(body: string): XmlNode | undefined {
  if (!body.includes("</response>")) {
    if (isThrottle(body)) throw new TransientError("Sage is busy or off-line.", "throttled");
    throw new TransientError("Sage's answer is cut short, or is neither JSON nor an XML envelope.");
  }
  try {
    return all(parseXml(body.slice(body.indexOf("<response"))), "response")[0];
  } catch {
    throw new TransientError("Sage's answer is not readable as XML.");
  }
}

function failure(level: Level, node: XmlNode | undefined): Error {
  const parts = all(node, "errormessage", "error").flatMap((error) =>
    ["errorno", "description", "description2", "correction"].map((part) => textAt(error, part)),
  );
  return errorFor(level, parts.join(" "));
}
