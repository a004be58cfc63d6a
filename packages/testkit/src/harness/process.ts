import { type LogLevel, stringifyJson } from "@weir/protocol";
import { type Clock, type Connector, serve, type Transport } from "@weir/sdk";

export interface ProcessOptions {
  clock: Clock;
  transport: Transport;
  random(): number;
  once: boolean;
  logLevel: LogLevel;
  onLine(line: string): void;
  onLog(line: string): void;
}

/** A connector's process without the process: the production `serve`, with signals and stdin to hand. */
export class ConnectorProcess {
  /** The exit code, or undefined if it was killed. */
  readonly exited: Promise<number | undefined>;
  readonly #stop = new AbortController();
  #alive = true;
  #exit: (code?: number) => void = () => {};
  #endInput = () => {};

  constructor(connector: Connector, request: object, options: ProcessOptions) {
    const { clock, transport, random, once, logLevel, onLine, onLog } = options;
    this.exited = new Promise((resolve) => {
      this.#exit = (code) => {
        this.#alive = false;
        resolve(code);
      };
    });
    const inputEnded = new Promise<void>((resolve) => {
      this.#endInput = resolve;
    });
    const requestLine = stringifyJson(request);
    serve(connector, {
      ...{ random, once, logLevel, liveProgress: false, signal: this.#stop.signal },
      input: (async function* () {
        yield requestLine;
        await inputEnded;
      })(),
      write: (lines) =>
        this.#whileAlive(async () => {
          for (const line of lines.toString().slice(0, -1).split("\n")) if (this.#alive) onLine(line);
        }),
      log: (line) => this.#alive && onLog(line),
      clock: {
        now: () => clock.now(),
        sleep: (ms, signal) => this.#whileAlive(() => clock.sleep(ms, signal)),
      },
      transport: (request) => this.#whileAlive(() => transport(request)),
    }).then(this.#exit);
  }

  get alive(): boolean {
    return this.#alive;
  }

  /** As SIGTERM. */
  stop(): void {
    this.#stop.abort();
  }

  /** As SIGKILL: no further line, log or request gets out, even from the middle of a write. */
  kill(): void {
    this.#exit();
  }

  endInput(): void {
    this.#endInput();
  }

  /** Code cannot be killed, but it can be left waiting for ever, and then it is garbage. */
  #whileAlive<Result>(effect: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (!this.#alive) return;
      effect().then(
        (result) => this.#alive && resolve(result),
        (error) => this.#alive && reject(error),
      );
    });
  }
}
