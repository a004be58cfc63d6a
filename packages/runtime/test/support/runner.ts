// Runs one capture as a process of its own, so that a test can kill it or limit it.
import { run } from "../../src/run/run.ts";
import { openStore } from "../../src/store/store.ts";

const [capture = "", location = ""] = process.argv.slice(2);
const summary = await run([JSON.parse(capture)], await openStore(location), {
  once: true,
  onEvent(event) {
    if (event.type === "progress" && event.bindings[0]?.documents) console.log("committed");
  },
});
console.error(summary.captures[0]?.error);
