import assert from "node:assert/strict";
import { test } from "./harness.mjs";
import { embed, offer } from "./hosts.mjs";
import { becomes, call, kilnLog, openText, recordCount, row } from "./page.mjs";
import { clipboard, selectedLines, share, WITH_CLIPBOARD } from "./sharing.mjs";

/** @param {import("playwright-core").Page} page */
const fragment = (page) => page.evaluate(() => location.hash);

test(
  "a hand-written link opens its log, query and line, and the address then reproduces every change",
  async ({ page, site, visit }) => {
    const url = offer(site, "/a.log", kilnLog(1000));
    await visit(`${site.url}#url=/a.log&q=level>=warn&line=120`);
    await becomes(() => selectedLines(page), [120]);
    assert.equal(await recordCount(page), "100 of 1,000 records");

    await page.getByRole("button", { name: "Warn 90" }).click();
    await becomes(() => recordCount(page), "90 of 1,000 records");
    await row(page, 140).click({ modifiers: ["Shift"] });
    const expected = `#url=${url}&q=level%3E=warn&levels=warn&line=120-140&v=1`;
    await becomes(() => fragment(page), expected);
    await share(page, "Copy link");
    await becomes(() => clipboard(page), site.url + expected);

    await page.reload();
    await becomes(() => selectedLines(page), [120, 130, 140]);
    assert.equal(await recordCount(page), "90 of 1,000 records");
  },
  { blank: true, ...WITH_CLIPBOARD },
);

test("Back and Forward step through logs and filters, and not through keystrokes or the selection", async ({ page, site }) => {
  await call(page, "open", { url: offer(site, "/a.log", kilnLog(1000)) });
  await row(page, 1).waitFor();
  const entries = await page.evaluate(() => history.length);
  await page.keyboard.press("/");
  await page.keyboard.type("glaze OR cracked");
  await becomes(() => recordCount(page), "100 of 1,000 records");
  for (const key of ["Enter", "j", "j", "j"]) await page.keyboard.press(key);
  await becomes(() => selectedLines(page), [30]);
  await call(page, "show", { query: "cracked" });
  await call(page, "open", { url: offer(site, "/b.log", kilnLog(7)) });
  await becomes(() => page.evaluate(() => history.length), entries + 3);

  for (const count of ["10 of 1,000 records", "100 of 1,000 records", "1,000 records"]) {
    await page.goBack();
    await becomes(() => recordCount(page), count);
  }
  for (const count of ["100 of 1,000 records", "10 of 1,000 records", "7 records"]) {
    await page.goForward();
    await becomes(() => recordCount(page), count);
  }
});

test("a link to a local file asks for it by name, then restores the view", async ({ page, diskFile }) => {
  await openText(page, kilnLog(1000));
  await call(page, "show", { query: "cracked", line: 300 });
  await becomes(() => fragment(page), "#file=kiln.log&q=cracked&line=300&v=1");

  await page.addInitScript(() => Reflect.deleteProperty(window, "showOpenFilePicker"));
  await page.reload();
  await page.getByText("This link is a view of kiln.log.").waitFor();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByRole("button", { name: "Choose it" }).click()]);
  await chooser.setFiles(await diskFile("kiln (1).log", kilnLog(1000)));
  await becomes(() => selectedLines(page), [300]);
  assert.equal(await recordCount(page), "10 of 1,000 records");
  assert.equal(await page.getByText("This link is a view").count(), 0);

  await page.reload();
  await page.getByText("This link is a view").waitFor();
  await openText(page, kilnLog(200), "other.log");
  await becomes(() => fragment(page), "#file=other.log&v=1");
  assert.equal(await recordCount(page), "200 records");
});

test("a link points into one of several logs, with chips and a sort", async ({ page, site }) => {
  ["/a.log", "/b.log"].forEach((path) => offer(site, path, kilnLog(30)));
  await page.goto(`${site.url}#url=/a.log&url=/b.log&filter=glaze&sort=-line&line=20&in=b.log`);
  await page.locator('#record-1-20[aria-selected="true"]').waitFor();
  assert.deepEqual(await page.locator("#records .number").allInnerTexts(), ["30", "30", "20", "20", "10", "10"]);
});

test("a link that cannot be followed says why", async ({ page, site }) => {
  for (const [link, message] of [
    ["line=twelve", "The link is damaged"],
    ["q=a&v=2", "made by a newer logpane"],
    [`q=${"a".repeat(100_000)}`, "the limit is 100,000 characters"],
  ]) {
    await page.goto(`${site.url}#${link}`);
    await page.getByText(message).waitFor();
  }
});

test(
  "where history calls throw, the view and its link still work",
  async ({ page, site, visit }) => {
    await page.addInitScript(() => {
      history.pushState = history.replaceState = () => {
        throw new DOMException("Not here", "SecurityError");
      };
    });
    await visit(`${site.url}#demo=1`);
    await row(page, 1).waitFor();
    await call(page, "show", { query: "etcd" });
    await share(page, "Copy link");
    await becomes(() => clipboard(page), `${site.url}#demo=1&q=etcd&v=1`);
  },
  { blank: true, ...WITH_CLIPBOARD },
);

test(
  "a frame follows its link, and adds nothing to the history of the page around it",
  async ({ page, site, otherSite }) => {
    offer(site, "/a.log", kilnLog(100));
    const frame = await embed(page, otherSite, `${site.url}#url=/a.log&q=glaze&theme=dark&embed=1`);
    await frame.getByText("9 of 100 records").waitFor();
    const entries = await page.evaluate(() => history.length);
    await frame.getByRole("combobox", { name: "Query" }).fill("cracked");
    await becomes(() => frame.evaluate(() => location.hash.replace(/^[^&]*/, "")), "&q=cracked&theme=dark&embed=1&v=1");
    assert.equal(await page.evaluate(() => history.length), entries);
  },
  { blank: true },
);
