// This starts its own browser, with a normal profile.
import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";
import { LAUNCH_OPTIONS, openFromDisk, serve, visit } from "./site.mjs";

test("a browser that has just started has room for over 500 MiB of unpacked text", { timeout: 180_000 }, async (t) => {
  const [site, folder] = await Promise.all([serve(), mkdtemp(join(tmpdir(), "logpane-"))]);
  const mebibyte = gzipSync(`I0309 14:05:07.000000 1 shelf.go:42] ${"0123456789abcdef".repeat(1 << 16)}\n`);
  await writeFile(join(folder, "big.gz"), Buffer.concat(Array(560).fill(mebibyte)));
  const context = await chromium.launchPersistentContext(join(folder, "profile"), LAUNCH_OPTIONS);
  t.after(async () => {
    await context.close();
    site.server.close();
    await rm(folder, { recursive: true });
  });
  const page = await context.newPage();
  await visit(page, site.url);
  const summary = await openFromDisk(page, join(folder, "big.gz"));
  assert.deepEqual([summary.files[0].lines, summary.warnings], [560, []]);
});
