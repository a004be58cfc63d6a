import {
  type BindingProgress,
  bindingProgress,
  isTombstone,
  type JsonObject,
  type LogLevel,
  type LogRecord,
  type Response,
} from "@weir/protocol";
import type { RecordedRequest } from "../network/recorder.ts";

/** One thing that a connector did. */
export type RunEvent =
  | { type: "request"; request: RecordedRequest }
  | { type: "document"; stream: string; doc: JsonObject }
  | { type: "checkpoint"; patch: JsonObject }
  | { type: "sourcedSchema"; stream: string; schema: JsonObject }
  | { type: "log"; log: LogRecord };

/** All that one run of a connector did, whether or not it was committed. */
export class Run {
  /** In the order in which they happened. */
  readonly events: RunEvent[] = [];
  /** Each line of stdout, exactly as written. */
  readonly lines: string[] = [];
  /** Undefined while it runs, and if it was killed. */
  exitCode: number | undefined;

  /** The documents sent, tombstones included, for one stream or for all. */
  documents(stream?: string): JsonObject[] {
    return this.events.flatMap((event) =>
      event.type === "document" && event.stream === (stream ?? event.stream) ? [event.doc] : [],
    );
  }

  tombstones(stream?: string): JsonObject[] {
    return this.documents(stream).filter(isTombstone);
  }

  /** The merge patch of each checkpoint. */
  get checkpoints(): JsonObject[] {
    return this.events.flatMap((event) => (event.type === "checkpoint" ? [event.patch] : []));
  }

  get requests(): RecordedRequest[] {
    return this.events.flatMap((event) => (event.type === "request" ? [event.request] : []));
  }

  get logs(): LogRecord[] {
    return this.events.flatMap((event) => (event.type === "log" ? [event.log] : []));
  }

  /** The messages logged at exactly this level. */
  messages(level: LogLevel): string[] {
    return this.logs.filter((log) => log.level === level).map((log) => log.message);
  }

  /** The latest status line. */
  get status(): string | undefined {
    return this.logs.findLast((log) => log.fields?.eventType === "connectorStatus")?.message;
  }

  /** A stream's latest progress report. */
  progress(stream: string): BindingProgress | undefined {
    return this.logs
      .flatMap((log) => (log.fields?.progress ? [bindingProgress.parse(log.fields.progress)] : []))
      .findLast((progress) => progress.name === stream);
  }

  sourcedSchemas(stream: string): JsonObject[] {
    return this.events.flatMap((event) =>
      event.type === "sourcedSchema" && event.stream === stream ? [event.schema] : [],
    );
  }
}

export function eventOf(response: Response, streams: readonly string[]): RunEvent | undefined {
  if ("captured" in response) {
    const { binding = 0, doc } = response.captured;
    return { type: "document", stream: String(streams[binding]), doc };
  }
  if ("sourcedSchema" in response) {
    const { binding = 0, documentSchema } = response.sourcedSchema;
    return { type: "sourcedSchema", stream: String(streams[binding]), schema: documentSchema };
  }
  // The SDK writes only merge patches.
  if ("checkpoint" in response)
    return { type: "checkpoint", patch: response.checkpoint.state.updated as JsonObject };
}
