import { EXIT } from "./exit.ts";

export class Interrupted extends Error {
  override readonly name = "Interrupted";
}

const controller = new AbortController();

/** Aborts when the user, or a service manager, asks Weir to stop. */
export const interrupt = controller.signal;

/** Turns the first signal into a clean stop. A second ends the process, which the store also survives. */
export function stopCleanlyOnSignals(): void {
  process.once("SIGHUP", () => process.once("exit", endByHangUp));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      if (interrupt.aborted) process.exit(EXIT.interrupted);
      controller.abort(new Interrupted("Stopped before the work was done."));
    });
  }
}

/** A normal exit restores the terminal, and Node dumps core if that terminal has gone. */
function endByHangUp(): void {
  process.removeAllListeners("SIGHUP");
  process.kill(process.pid, "SIGHUP");
}
