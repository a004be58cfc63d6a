import { expect, test } from "vitest";
import { VirtualClock } from "../src/index.ts";

test("timers fire by time, and in the order they were set when they tie", async () => {
  const clock = new VirtualClock(0);
  const fired: string[] = [];
  const wake = (name: string, ms: number) => clock.sleep(ms).then(() => fired.push(`${name}@${clock.now()}`));
  await clock.run(Promise.all([wake("late", 86_400_000), wake("a", 5), wake("b", 5), wake("past", -1)]));
  expect(fired).toEqual(["past@0", "a@5", "b@5", "late@86400000"]);
});

test("time stands still while any code can make progress", async () => {
  const clock = new VirtualClock(0);
  const busy = async () => {
    for (let step = 0; step < 10_000; step++) await step;
    return clock.now();
  };
  const [seen] = await clock.run(Promise.all([busy(), clock.sleep(1)]));
  expect(seen).toBe(0);
});

test("advance takes in all that falls due up to its last instant, and nothing later", async () => {
  const clock = new VirtualClock(0);
  let ticks = 0;
  (async () => {
    for (;;) ticks += await clock.sleep(30_000).then(() => 1);
  })();
  await clock.advance("PT1M");
  await new Promise((resolve) => setTimeout(resolve, 10));
  expect([ticks, clock.now()]).toEqual([2, 60_000]);
});

test("an aborted sleep rejects with the reason, and leaves other timers alone", async () => {
  const clock = new VirtualClock(0);
  const abort = new AbortController();
  const [other, sleeping] = [clock.sleep(2_000), clock.sleep(1_000, abort.signal)];
  abort.abort("stopped");
  await expect(sleeping).rejects.toBe("stopped");
  await expect(clock.sleep(1, abort.signal)).rejects.toBe("stopped");
  await clock.run(other);
  expect(clock.now()).toBe(2_000);
});

test("a start that is not a time is refused", () => {
  expect(() => new VirtualClock("soon")).toThrow('cannot start at "soon"');
});
