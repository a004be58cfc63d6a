import { getResponse, type RequestHandler } from "msw";

/** msw handlers, tried in order. The array is read at each request, so a test may `unshift` a fault into it. */
export type Handlers = readonly RequestHandler[];

/**
 * Answers as a server would: 404 where no handler matches, and 500 where one throws. Relative paths in
 * handlers match any origin.
 */
export async function respond(
  handlers: Handlers,
  request: Request,
  onError: (error: unknown) => void,
): Promise<Response> {
  const { origin, pathname } = new URL(request.url);
  try {
    const response = await getResponse([...handlers], request, { baseUrl: origin });
    return response ?? new Response(`No handler matches ${request.method} ${pathname}`, { status: 404 });
  } catch (error) {
    onError(error);
    return new Response("A handler threw.", { status: 500 });
  }
}

/** A response whose connection is lost once `start` has been sent. For a reset, return `Response.error()`. */
export function cutResponse(start: string, init?: ResponseInit): Response {
  const body = new ReadableStream<Uint8Array>({
    start: (controller) => controller.enqueue(Buffer.from(start)),
    pull: (controller) => controller.error(new Error("The body was cut.")),
  });
  return new Response(body, init);
}
