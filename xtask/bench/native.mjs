// Timings of native programs, and the memory of processes. What cannot be measured here is NaN.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";

const GIVE_UP_MILLIS = 300_000;

/** Peak resident memory. Only Linux tells it. */
export function peakMiB(pid) {
  try {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
  } catch {
    return NaN;
  }
}

/** Sets the peak to the present size, and gives that. */
export function resetPeak(pid) {
  try {
    writeFileSync(`/proc/${pid}/clear_refs`, "5");
    return peakMiB(pid);
  } catch {
    return NaN;
  }
}

/** Runs a program with `home` for its settings and temporary files. */
export async function timeProgram(program, args, home) {
  const env = { ...process.env, HOME: home, XDG_CONFIG_HOME: home, TMPDIR: home, TZ: "UTC" };
  const start = performance.now();
  const child = spawn(program, args, { env, stdio: ["ignore", "ignore", "inherit"] });
  const deadline = setTimeout(() => child.kill("SIGKILL"), GIVE_UP_MILLIS);
  let peak = NaN;
  const watch = setInterval(() => (peak = peakMiB(child.pid) || peak), 10);
  const [code] = await once(child, "exit").catch((error) => [error.code]);
  clearInterval(watch);
  clearTimeout(deadline);
  if (code === 0) return { millis: performance.now() - start, peak };
  console.error(`${program} ${args.join(" ")} failed: ${code ?? "too slow"}`);
  return { millis: NaN, peak: NaN };
}
