// The benchmark's table.

function median(samples) {
  if (samples.length === 0 || samples.some(Number.isNaN)) return NaN;
  const sorted = samples.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function amount(value, unit = "ms") {
  if (Number.isNaN(value)) return "–";
  return unit === "ms" && value >= 1000 ? `${(value / 1000).toFixed(2)} s` : `${Math.round(value)} ${unit}`;
}

export function table(rows) {
  const klog = median(rows.find(({ job }) => job.id === "open")?.samples.logpane ?? []);
  const lines = rows.map(({ job, samples }) => {
    const [ours, lnav, rg] = [samples.logpane, samples.lnav, samples.rg].map(median);
    // On a small log, what a command adds in lnav can be lost in the noise of opening.
    const ratio = lnav > 0 ? lnav / ours : NaN;
    const { atMost, timesLnav, shareOfKlogRate } = job.target ?? {};
    const percent = (share) => (Number.isNaN(share) ? "–" : `${Math.round(share * 100)}%`);
    // Each check is its wording, and a margin that is at least 1 when it holds.
    const checks = [
      atMost && [amount(atMost, job.unit), atMost / ours],
      timesLnav && [`${timesLnav}× lnav`, ratio / timesLnav],
      shareOfKlogRate && [
        `${percent(shareOfKlogRate)} of klog's rate (is ${percent(klog / ours)})`,
        klog / ours / shareOfKlogRate,
      ],
    ].filter(Boolean);
    const margins = checks.map(([, margin]) => margin);
    const verdict = margins.some((margin) => margin < 1) ? "**missed**" : margins.some(Number.isNaN) ? "unknown" : "met";
    return [
      job.title,
      amount(ours, job.unit),
      lnav <= 0 ? "within noise" : amount(lnav, job.unit),
      Number.isNaN(ratio) ? "–" : `${ratio.toFixed(1)}×`,
      amount(rg),
      checks.map(([wording]) => wording).join(", "),
      checks.length > 0 ? verdict : "",
    ];
  });
  const head = ["Job", "logpane", "lnav", "Ratio", "ripgrep", "Target", "Result"];
  const alignment = ["---", "--:", "--:", "--:", "--:", "---", "---"];
  return [head, alignment, ...lines].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
