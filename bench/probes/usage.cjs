// Preloaded into each Node process under measurement, to report what it used as it exits.
const { appendFileSync, readFileSync } = require("node:fs");

process.on("exit", () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  // On Linux, maxRSS is never less than the size of the parent at the fork.
  const peakKB =
    process.platform === "linux" ? /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status"))[1] : maxRSS;
  const usage = { cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMB: peakKB / 1024 };
  appendFileSync(process.env.BENCH_USAGE_FILE, `${JSON.stringify(usage)}\n`);
});
