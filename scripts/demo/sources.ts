import { Changes } from "../../connectors/source-ashby/simulator/changes.ts";
import { AshbySimulator } from "../../connectors/source-ashby/simulator/simulator.ts";
import { doBusiness, stockCompany } from "../../connectors/source-sage-intacct/simulator/business.ts";
import { SageSimulator } from "../../connectors/source-sage-intacct/simulator/index.ts";
import { type Handlers, Random } from "../../packages/testkit/src/server/index.ts";

/** Scans for deletes come daily by default. The demo cannot wait that long. */
const SCAN_AT_EVERY_RUN = { key_scan_interval: "PT1S" };

export interface Source {
  connector: string;
  handlers: Handlers;
  config(url: string): object;
  /** Creates, edits and deletes records. */
  change(): void;
  /** The documents of a stream, straight from the simulator's data. */
  truth(stream: string): object[];
}

export function sageIntacct(): Source {
  const sage = new SageSimulator();
  const random = new Random(1);
  stockCompany(sage, 1000);
  return {
    connector: "source-sage-intacct",
    handlers: sage.handlers,
    config: (url) =>
      sage.config(url, { realtime_lag: "PT0S", monthly_query_budget: 0, ...SCAN_AT_EVERY_RUN }),
    change() {
      for (let count = 0; count < 60; count++) doBusiness(sage, random);
      sage.delete("VENDOR", random.pick(sage.ids("VENDOR")) ?? 1);
    },
    truth: (stream) => sage.documents(stream),
  };
}

export function ashby(): Source {
  const rows = { candidates: 1200, applications: 1500, interview_schedules: 250, jobs: 25 };
  const simulator = new AshbySimulator({ rows });
  const changes = new Changes(simulator.account);
  const random = new Random(1);
  const { apply, moveStage, reschedule, merge, anonymise } = changes;
  return {
    connector: "source-ashby",
    handlers: simulator.handlers,
    config: (url) => simulator.config(url, SCAN_AT_EVERY_RUN),
    change() {
      for (let round = 0; round < 10; round++) {
        for (const change of [apply, moveStage, reschedule, merge, anonymise]) change(random);
      }
    },
    truth: (stream) => simulator.account.truth(stream as Parameters<typeof simulator.account.truth>[0]),
  };
}
