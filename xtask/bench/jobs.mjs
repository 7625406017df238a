// One entry for each row of the benchmark's table.
import { bareRead, busiestMoment, call, filter, jump, stats } from "./measure.mjs";

/**
 * @typedef {object} Job
 * @property {string} id Chooses it on the command line.
 * @property {string} title
 * @property {string} [log] A kind that `cargo xtask generate` knows; klog unless given.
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
  { id: "problems", title: "Problems filter", measure: filter("is:problem"), target: instant },
  {
    id: "count",
    title: "Count by caller",
    measure: stats("| stats count by caller"),
    lnav: [";SELECT src_file, src_line, count(*) FROM glog_log GROUP BY 1, 2"],
    target: { timesLnav: 10 },
  },
  { id: "narrow", title: "Narrowing the phrase", measure: filter('"Connection Refused"', '"connect: connection refused"') },
  { id: "back", title: "Going back to it", measure: filter('"Connection Refused"', "", '"Connection Refused"'), target: instant },
  { id: "findings", title: "Findings", measure: call("findings"), target: { atMost: 100 } },
  { id: "patterns", title: "All patterns", measure: call("patterns"), target: { atMost: 100 } },
  { id: "percentile", title: "`p99(latency) by status`", measure: stats("| stats p99(latency) by status") },
  { id: "jump", title: "Jump to the middle line", measure: jump, target: instant },
  {
    id: "smooth",
    title: "Longest main-thread task, scrolling and typing while indexing",
    measure: busiestMoment,
    opensItself: true,
    target: instant,
  },
  { id: "cri", title: "Open CRI", log: "cri", ...likeKlog },
  { id: "journal", title: "Open journal text", log: "journal", ...likeKlog },
  { id: "json", title: "Open JSON lines", log: "json", ...likeKlog },
  { id: "gzip", title: "Open gzip", log: "gzip", ...opening, target: { timesLnav: 1 } },
  { id: "distinct", title: "Open distinct messages", log: "distinct", ...opening },
  { id: "long", title: "Open long lines", log: "long", ...opening },
  { id: "files", title: "Open 5,000 files", log: "files", ...opening },
];
