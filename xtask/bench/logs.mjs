// Makes the log of each kind, once, beside those that `cargo xtask generate` writes.
import { execFileSync } from "node:child_process";
import { closeSync, existsSync, linkSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeSync } from "node:fs";
import { basename, dirname, join } from "node:path";

const DAY_MILLIS = 86_400_000;
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
/** A full date, or the day of a klog or journal header. */
const DATE = new RegExp(`(\\d{4}-\\d\\d-\\d\\d(?=[T ]\\d)|(?<=\\b[IWEF])\\d{4}(?= \\d\\d:)|^(?:${MONTHS.join("|")}) \\d\\d)`, "m");

/** Commands that write the packed log to standard output. */
const PACKERS = {
  zst: ["zstd", "-qc"],
  xz: ["xz", "-1c"],
  bz2: ["bzip2", "-c"],
  zip: ["zip", "-q", "-"],
  "tar.gz": ["tar", "-cz"],
};

function generate(kind, mib) {
  const args = ["run", "--quiet", "--release", "--package", "xtask", "--", "generate", kind, String(mib)];
  return execFileSync("cargo", args, { stdio: ["ignore", "pipe", "inherit"], encoding: "utf8" }).trim();
}

function moved(written, days) {
  const [year, month, day] = written.includes("-")
    ? written.split("-")
    : written.includes(" ")
      ? [2025, MONTHS.indexOf(written.slice(0, 3)) + 1, written.slice(4)]
      : [2025, written.slice(0, 2), written.slice(2)];
  const date = new Date(Date.UTC(Number(year), Number(month) - 1, Number(day)) + days * DAY_MILLIS);
  const full = date.toISOString().slice(0, 10);
  if (written.includes("-")) return full;
  return written.includes(" ") ? `${MONTHS[date.getUTCMonth()]} ${full.slice(8)}` : full.slice(5).replace("-", "");
}

/** Copies of a real log, each a day later than the one before, ending with the original's dates. */
function repeat(path, bytes, out) {
  const text = readFileSync(path, "latin1");
  const parts = text.split(DATE);
  for (let days = 1 - Math.ceil(bytes / text.length); days <= 0; days++) {
    const dates = new Map();
    const move = (date) => dates.get(date) ?? dates.set(date, moved(date, days)).get(date);
    writeSync(out, parts.map((part, at) => (at % 2 ? move(part) : part)).join(""), null, "latin1");
  }
}

/** The path of a file or folder. A kind with a slash is a real log, relative to the checkout. */
export function logOf(kind, mib) {
  const isReal = kind.includes("/");
  if (!isReal && kind !== "pair" && !(kind in PACKERS)) return generate(kind, mib);
  const klog = generate("klog", kind in PACKERS ? mib : 1);
  const path = join(dirname(klog), kind in PACKERS ? `klog-${mib}.log.${kind}` : `${mib}-${basename(kind)}`);
  if (existsSync(path)) return path;
  console.error(`Writing ${path}`);
  const draft = `${path}.draft`;
  rmSync(draft, { recursive: true, force: true });
  if (kind === "pair") {
    mkdirSync(draft);
    for (const half of ["klog", "cri"]) linkSync(generate(half, Math.ceil(mib / 2)), join(draft, `${half}.log`));
  } else {
    const out = openSync(draft, "w");
    const [packer, ...flags] = PACKERS[kind] ?? [];
    if (isReal) repeat(kind, mib * 2 ** 20, out);
    else execFileSync(packer, [...flags, basename(klog)], { cwd: dirname(klog), stdio: ["ignore", out, "inherit"] });
    closeSync(out);
  }
  renameSync(draft, path);
  return path;
}
