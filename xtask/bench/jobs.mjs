// One entry for each row of the benchmark's table.
import { allFacets, compare, firstHits, histogram, indexedFacets, save, sort } from "./controls.mjs";
import { bareDrawing, bareRead, bareScatteredRead } from "./limits.mjs";
import { busiestMoment, call, filter, jump, leftOver, stats } from "./measure.mjs";

/**
 * @typedef {object} Job
 * @property {string} id Chooses it on the command line.
 * @property {string} title
 * @property {string} [log] A kind that logs.mjs knows; klog unless given.
 * @property {(tab: import("./measure.mjs").Tab) => number | Promise<number>} measure Runs once the log is open.
 * @property {boolean} [opensItself] Gets a tab with nothing open.
 * @property {"MiB"} [unit] Milliseconds unless given.
 * @property {string[]} [lnav] Its commands. Their cost is what they add to opening; with none, the opening itself.
 * @property {string[]} [rg] Its arguments.
 * @property {{ atMost?: number, timesLnav?: number, shareOfKlogRate?: number }} [target] All must hold.
 */

const opening = { measure: (tab) => tab.opened.millis, lnav: [] };
const likeKlog = { ...opening, target: { timesLnav: 2, shareOfKlogRate: 0.6 } };
const instant = { atMost: 50 };
const quick = { atMost: 100 };
const real = (name) => `../shared/logs/kubernetes/${name}`;

/** @type {Job[]} */
export const JOBS = [
  { id: "open", title: "Open klog", ...opening, rg: ["-c", "$"], target: { timesLnav: 2 } },
  { id: "read", title: "The browser's bare read of it", measure: bareRead, opensItself: true },
  { id: "first", title: "First rows", measure: (tab) => tab.opened.firstRows, target: { atMost: 150 } },
  {
    id: "memory",
    title: "Growth of the tab's memory",
    measure: (tab) => tab.opened.growth,
    unit: "MiB",
    lnav: [],
    target: { timesLnav: 2 },
  },
  {
    id: "phrase",
    title: "Phrase filter",
    measure: filter('"Connection Refused"'),
    lnav: [":filter-in Connection Refused"],
    rg: ["-ciF", "Connection Refused"],
    target: { timesLnav: 3 },
  },
  {
    id: "regex",
    title: "Regex filter",
    measure: filter("/10\\.128\\.7\\.\\d+:4\\d+/"),
    lnav: [":filter-in 10\\.128\\.7\\.\\d+:4\\d+"],
    rg: ["-c", "10\\.128\\.7\\.\\d+:4\\d+"],
    target: { timesLnav: 2 },
  },
  {
    id: "field",
    title: "Field filter, `status=500`",
    measure: filter("status=500"),
    lnav: [":filter-in resp=500"],
    rg: ["-cF", "resp=500"],
    target: { timesLnav: 2 },
  },
  { id: "level", title: "Level filter", measure: filter("level>=warn"), target: instant },
  {
    id: "time",
    title: "Time filter",
    measure: filter("time>=2024-03-09T06:00:00Z time<2024-03-09T18:00:00Z"),
    target: instant,
  },
  { id: "caller", title: "Caller filter", measure: filter("caller=httplog.go:132"), target: instant },
  { id: "finding", title: "Finding filter", measure: filter("finding=server-error"), target: instant },
  { id: "problems", title: "Problems filter", measure: filter("is:problem"), target: instant },
  { id: "draw", title: "The browser's bare drawing of their rows", measure: bareDrawing("is:problem") },
  { id: "scattered", title: "Its bare read of 40 rows that lie apart", measure: bareScatteredRead },
  {
    id: "count",
    title: "Count by caller",
    measure: stats("| stats count by caller"),
    lnav: [";SELECT src_file, src_line, count(*) FROM glog_log GROUP BY 1, 2"],
    target: { timesLnav: 10 },
  },
  { id: "narrow", title: "Narrowing the phrase", measure: filter('"Connection Refused"', '"connect: connection refused"') },
  { id: "back", title: "Going back to it", measure: filter('"Connection Refused"', "", '"Connection Refused"') },
  { id: "hits", title: "First hits of a search", measure: firstHits("webhook"), target: quick },
  { id: "findings", title: "Findings", measure: call("findings"), target: quick },
  { id: "templates", title: "All patterns", measure: call("patterns") },
  { id: "histogram", title: "Histogram of a filter, once its rows are drawn", measure: histogram("level=info"), target: quick },
  { id: "facets", title: "Facets of indexed columns", measure: indexedFacets, target: quick },
  { id: "fields", title: "Facets of all fields", measure: allFacets },
  { id: "percentile", title: "`p99(latency) by status`", measure: stats("| stats p99(latency) by status") },
  { id: "export", title: "Export the whole log", measure: save("Export", "Export", ""), lnav: [":goto 0"] },
  { id: "snapshot", title: "Snapshot of the phrase's records", measure: save("Snapshot", "Save", '"Connection Refused"') },
  { id: "jump", title: "Jump to the middle line", measure: jump, target: instant },
  { id: "sort", title: "Sort by latency", measure: sort },
  {
    id: "smooth",
    title: "Longest main-thread task, scrolling and typing while indexing",
    measure: busiestMoment,
    opensItself: true,
    target: instant,
  },
  { id: "left", title: "Memory left by 20 openings", measure: leftOver, opensItself: true, unit: "MiB" },
  { id: "cri", title: "Open CRI", log: "cri", ...likeKlog },
  { id: "journal", title: "Open journal text", log: "journal", ...likeKlog },
  { id: "json", title: "Open JSON lines", log: "json", ...likeKlog },
  { id: "gzip", title: "Open gzip", log: "gzip", ...opening, target: { timesLnav: 1 } },
  ...["zst", "xz", "bz2", "zip", "tar.gz"].map((log) => ({ id: log, title: `Open .${log}`, log, ...opening })),
  { id: "distinct", title: "Open distinct messages", log: "distinct", ...opening },
  { id: "long", title: "Open long lines", log: "long", ...opening },
  { id: "files", title: "Open 5,000 files", log: "files", ...opening },
  { id: "merge", title: "Open and merge two files", log: "pair", ...opening },
  { id: "compare", title: "Compare them", log: "pair", measure: compare },
  { id: "manager", title: "Open a real controller manager's log", log: real("ocp418-kube-controller-manager.log"), ...opening },
  { id: "kubelet", title: "Open a real kubelet journal", log: real("ocp418-kubelet-journal-worker.log"), ...opening },
  { id: "crio", title: "Open a real CRI-O journal", log: real("ocp48-crio-journal.log"), ...opening },
  { id: "requests", title: "Open a real request log", log: real("ocp48-packageserver-httplog.log"), ...opening },
];
