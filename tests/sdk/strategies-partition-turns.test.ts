import { bySyncToken } from "@weir/sdk";
import { VirtualClock } from "@weir/testkit";
import { expect, test } from "vitest";
import { capture, range, rows } from "./engine/fixtures.ts";

test.each([
  ["quick", 200, 1_000],
  ["slower than a turn", 20, 11_000],
])(
  "while a key scan takes turns with them, every partition is polled when reads are %s",
  async (_, count, readMs) => {
    const clock = new VirtualClock();
    const polled = new Set();
    let issued = 0;
    const reads = bySyncToken({
      partitions: () => range(1, count).map(String),
      async read({ token, partition }, { signal }) {
        await clock.sleep(readMs, signal);
        if (token) polled.add(partition);
        return { docs: [], token: `t${++issued}` };
      },
    });
    async function* list({ signal }) {
      for (;;) yield await clock.sleep(5_000, signal).then(() => ({ docs: [] }));
    }
    const weir = capture(rows({ ...reads, keyScan: { interval: "PT5M", lists: "rows", list } }), { clock });
    const live = await weir.start();
    await clock.advance("PT9M");
    polled.clear();
    await clock.advance("PT10M");
    await live.stop();
    expect(polled.size).toBe(count);
  },
);
