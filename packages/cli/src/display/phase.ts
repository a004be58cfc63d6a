import type { Phase } from "@weir/runtime";
import type { Style } from "./output.ts";

/** A binding's phase, as a user reads it. */
export function phaseCell(phase: Phase): { text: string; style: Style } {
  if (phase === "idle") return { text: "caught up", style: "green" };
  if (phase === "failed") return { text: "failed", style: "red" };
  return { text: phase, style: phase === "starting" ? "dim" : "cyan" };
}
