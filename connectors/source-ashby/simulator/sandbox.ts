import { Random, runSandbox } from "@weir/testkit/server";
import { Changes } from "./changes.ts";
import { AshbySimulator } from "./simulator.ts";

const simulator = new AshbySimulator({
  rows: {
    candidates: 1_200,
    applications: 1_500,
    application_history: 1_500,
    application_feedback: 400,
    candidate_notes: 200,
    interview_schedules: 250,
    interview_stages: 18,
    offers: 40,
    jobs: 25,
    job_postings: 20,
    users: 30,
    departments: 6,
    locations: 5,
  },
});
const changes = new Changes(simulator.account);
const random = new Random(1);
const day = [
  changes.apply,
  changes.moveStage,
  changes.reschedule,
  changes.apply,
  changes.merge,
  changes.moveStage,
  () => changes.insert("application_feedback", random),
  changes.anonymise,
];
let turn = 0;

await runSandbox({
  handlers: simulator.handlers,
  config: (url) => simulator.config(url),
  mutate: () => day[turn++ % day.length]?.(random),
});
