import type { Switches } from "./switches.ts";

/** A request that Ashby turns down with a code. */
export class Failure extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly status = 200,
  ) {
    super(message);
  }

  body(shape: Switches["errorShape"], requestId: string): object {
    const { code, message } = this;
    const errorInfo = { code, message, requestId };
    const shapes = {
      strings: { errors: [code] },
      info: { errorInfo },
      both: { errors: [code], errorInfo },
      messages: { errors: [{ message }] },
      objects: { errors: [{ code, message }] },
    };
    return { success: false, ...shapes[shape] };
  }
}

export const invalidInput = (message: string) => new Failure("invalid_input", message);

/** `path` is one of the missing row's own endpoints, such as "interviewPlan.list". */
export function notFound(path: string, { notFoundPrefix }: Switches): Failure {
  const noun = path.replace(/\..*/, "").replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
  const message = `${noun.replaceAll("_", " ")} not found - are you lacking permissions?`;
  return new Failure(`${notFoundPrefix}${noun}_not_found`, message);
}
