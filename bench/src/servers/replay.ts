// The simulators take about as much CPU as the connectors do, and would compete with them for the cores.
import type { AshbySimulator } from "../../../connectors/source-ashby/simulator/simulator.ts";

export const LARGE_PAGE_BYTES = 50_000;
const SAGE_PER_REQUEST_IDS = /<(controlid|sessionid)>[^<]*|controlid="[^"]*"/g;
const STAND_IN = /\{"id":"row (\d+)"\}/;

export interface Answer {
  status: number;
  headers: Record<string, string>;
  body: Buffer;
}

/** Answers a request as `simulate` would, for less. The data must not change. */
export type Replay = (request: string, simulate: () => Promise<Answer>) => Promise<Answer>;

/** Sage is asked for the same pages in every run. */
export function replayPages(): Replay {
  const kept = new Map<string, Answer>();
  return async (request, simulate) => {
    const key = request.replace(SAGE_PER_REQUEST_IDS, "");
    const answer = kept.get(key) ?? (await simulate());
    if (answer.body.length > LARGE_PAGE_BYTES && answer.headers["content-type"]?.includes("json"))
      kept.set(key, answer);
    return answer;
  };
}

/** Ashby's ranges differ from run to run. So the simulator pages over stand-ins, which rows written once replace. */
export function replayCandidates({ account }: AshbySimulator): Replay {
  const rowOf = account.rowOf.bind(account);
  const written = new Map<string, Buffer>();
  account.rowOf = (entry) => {
    if (entry.table !== "candidates") return rowOf(entry);
    const serial = String(entry.serial);
    if (!written.has(serial)) written.set(serial, Buffer.from(JSON.stringify(rowOf(entry))));
    return { id: `row ${serial}` };
  };
  return async (_, simulate) => {
    const answer = await simulate();
    const parts = answer.body.toString().split(STAND_IN);
    return { ...answer, body: Buffer.concat(parts.map((part) => written.get(part) ?? Buffer.from(part))) };
  };
}
