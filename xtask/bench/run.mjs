// Runs the chosen jobs in the built site and in the peers, and prints a Markdown table of the medians.
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";
import { LAUNCH_OPTIONS, serve } from "../../tests/browser/site.mjs";
import { JOBS } from "./jobs.mjs";
import { logOf } from "./logs.mjs";
import { newTab, open } from "./measure.mjs";
import { timeProgram } from "./native.mjs";
import { table } from "./report.mjs";

const { values: options, positionals: chosen } = parseArgs({
  allowPositionals: true,
  options: {
    mib: { type: "string", default: "1024" },
    runs: { type: "string", default: "5" },
    "no-peers": { type: "boolean" },
    "single-file": { type: "boolean" },
  },
});
const unknown = chosen.filter((id) => !JOBS.some((job) => job.id === id));
if (unknown.length > 0) throw new Error(`No job ${unknown}; there are ${JOBS.map((job) => job.id).join(", ")}`);
if (!(Number(options.runs) >= 1)) throw new Error("--runs takes a number, at least 1");

// A rate can only be compared with klog's from the same run.
if (JOBS.some((job) => chosen.includes(job.id) && job.target?.shareOfKlogRate)) chosen.push("open");
const rows = JOBS.filter((job) => chosen.length === 0 || chosen.includes(job.id)).map((job) => ({
  // The targets are for the default size.
  job: options.mib === "1024" ? job : { ...job, target: undefined },
  samples: { logpane: [], lnav: [], rg: [] },
}));

function filesAt(path) {
  return statSync(path).isFile() ? [path] : readdirSync(path).flatMap((name) => filesAt(join(path, name)));
}

async function runInBrowser(rows, paths) {
  const inNewTab = async (rows, prepare) => {
    const tab = await newTab(context, options["single-file"] ? pathToFileURL("dist/logpane.html").href : site.url, paths);
    const ready = prepare(tab);
    for (const { job, samples } of rows) {
      const failed = (error) => (console.error(`${job.id} failed: ${error.message}`), (process.exitCode = 1), NaN);
      samples.logpane.push(await ready.then(() => job.measure(tab)).catch(failed));
    }
    await tab.page.close();
  };
  const sharing = rows.filter(({ job }) => !job.opensItself);
  if (sharing.length > 0) await inNewTab(sharing, async (tab) => (tab.opened = await open(tab)));
  for (const row of rows.filter(({ job }) => job.opensItself)) await inNewTab([row], async () => {});
}

async function runPeers(rows, path) {
  const lnav = async (commands) => {
    // lnav keeps unpacked files and sessions, which would speed up its next run.
    const home = mkdtempSync(join(scratch, "home-"));
    // lnav prints a query's table, or else the view from where it stands.
    const all = /^(;|:goto)/.test(commands.at(-1)) ? commands : [...commands, ":goto -1"];
    const result = await timeProgram("lnav", ["-n", ...all.flatMap((command) => ["-c", command]), path], home);
    rmSync(home, { recursive: true });
    return result;
  };
  let opening;
  for (const { job, samples } of rows) {
    if (job.rg) samples.rg.push((await timeProgram("rg", [...job.rg, path], scratch)).millis);
    if (!job.lnav) continue;
    opening ??= await lnav([]);
    if (job.lnav.length > 0) samples.lnav.push((await lnav(job.lnav)).millis - opening.millis);
    else samples.lnav.push(job.unit === "MiB" ? opening.peak : opening.millis);
  }
}

function codeSize() {
  const code = filesAt("dist").filter((path) => /code-|index\.html$|log-pane\.js$/.test(path));
  const bytes = code.reduce((sum, path) => sum + gzipSync(readFileSync(path), { level: 9 }).length, 0);
  const job = { title: "All code, gzipped", unit: "KB", target: { atMost: 1000 } };
  return { job, samples: { logpane: [bytes / 1000], lnav: [], rg: [] } };
}

const kindOf = ({ job }) => job.log ?? "klog";
const logs = [...new Set(rows.map(kindOf))].flatMap((kind) => {
  try {
    return [[kind, logOf(kind, Number(options.mib))]];
  } catch (error) {
    console.error(`skipped: the jobs on ${kind} (${error.message})`);
    return [];
  }
});
const scratch = mkdtempSync(join(tmpdir(), "logpane-bench-"));
const site = await serve();
// A normal profile, since a private one has less room for blobs.
const context = await chromium.launchPersistentContext(join(scratch, "profile"), {
  ...LAUNCH_OPTIONS,
  viewport: { width: 1440, height: 900 },
});
try {
  for (const [kind, path] of logs) {
    const rowsOfLog = rows.filter((row) => kindOf(row) === kind);
    // Brings the log into the page cache.
    await timeProgram("rg", ["-ca", "$", path], scratch);
    for (let run = 1; run <= Number(options.runs); run++) {
      console.error(`${kind}: run ${run} of ${options.runs}`);
      await runInBrowser(rowsOfLog, filesAt(path));
      if (!options["no-peers"]) await runPeers(rowsOfLog, path);
    }
  }
  const machine = `${availableParallelism()} cores of ${cpus()[0].model}, Chromium ${context.browser().version()}`;
  console.log(`\n${options.mib} MiB of text, medians of ${options.runs} runs, ${machine}.\n`);
  console.log(table([...rows, codeSize()]));
} finally {
  await context.close();
  site.server.close();
  rmSync(scratch, { recursive: true });
}
