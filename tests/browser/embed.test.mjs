// A plain iframe, with no script in the wiki.
import assert from "node:assert/strict";
import { test } from "./harness.mjs";
import { GITLAB_SANDBOX, LOG, call, embed, offer } from "./hosts.mjs";

const count = (frame, text) => frame.locator(".record-count", { hasText: text }).waitFor();

async function openFullSize(frame, context) {
  const [tab] = await Promise.all([context.waitForEvent("page"), frame.getByRole("button", { name: "Open full size" }).click()]);
  return tab;
}

test(
  "under GitLab's flags, at 480 px and with storage that throws, a link's view is shown and opens full size",
  async ({ page, context, site, otherSite }) => {
    await context.addInitScript(() => {
      Object.defineProperty(window, "localStorage", { get: deny });
      function deny() {
        throw new DOMException("Access is denied", "SecurityError");
      }
    });
    offer(site, "/attachments/api.log", LOG);
    const url = `${site.subPathUrl}#url=/attachments/api.log&q=level>=warn&theme=dark&embed=1`;
    const frame = await embed(page, otherSite, url, `sandbox="${GITLAB_SANDBOX}" style="width: 480px"`);
    await count(frame, "2 of 3");
    await frame.locator("html[data-theme=dark]").waitFor();
    assert.equal(await frame.evaluate(() => document.hasFocus()), false);
    const sticksOut = (parts) => parts.filter((part) => part.getBoundingClientRect().right > innerWidth).length;
    assert.equal(await frame.locator(".header button, #query, #records").evaluateAll(sticksOut), 0);
    assert.equal((await call(page, "summary")).result, null);

    await frame.locator("#records").getByText("leans").first().click();
    await page.keyboard.press("Shift+ArrowDown");
    await page.keyboard.press("Control+c");
    assert.match(await frame.getByLabel("Text to copy").inputValue(), /shelf.go:63\] The shelf fell over/);
    await page.keyboard.press("Escape");

    const tab = await openFullSize(frame, context);
    await count(tab, "2 of 3");
    assert.doesNotMatch(tab.url(), /embed/);
  },
  { blank: true, allowErrors: /autofocus|permissions policy/i },
);

test(
  "a log that was handed over opens full size too",
  async ({ page, context, site, otherSite }) => {
    const frame = await embed(page, otherSite, `${site.url}#embed=1`);
    await call(page, "open", { name: "api.log", data: LOG });
    await call(page, "show", { query: "fell" });
    await count(await openFullSize(frame, context), "1 of 3");
  },
  { blank: true },
);
