// An exported site, from a disk and from a plain web space.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";
import { folder, look, open, run } from "./helpers.js";

const NAME = "Zoë & </script> 100%";
const players = [`${NAME}=simple`, "Bo=random", "Crasher=exec:false"];
run("tournament", "tsuro", ...players, "--games", "30", "--seed", "1", "--out", "class");
run("tournament", "tsuro", "Bo=random", "Cy=simple", "--games", "4", "--gauntlet", "Cy", "--out", "late");
run("web", "--pool", "class", "late", "--export", "site", "--games", "3");
const onDisk = pathToFileURL(join(folder, "site", "index.html")).href;

/** Serves the test's folder as any web space would, and gives the site's address there. */
async function webSpace(t) {
  const types = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
  };
  const server = createServer(async ({ url }, response) =>
    response.setHeader("content-type", types[extname(url)]).end(await readFile(join(folder, url))),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}/site/index.html`;
}

for (const [place, address] of [
  ["a disk", () => onDisk],
  ["a web space", webSpace],
])
  test(`from ${place}, the standings lead to each player's replays`, { timeout: 240_000 }, async (t) => {
    const page = await open(t, await address(t));
    await page.locator(".ranking").waitFor();
    const graded = JSON.parse(run("standings", "--pool", "class", "late", "--json")).players;
    assert.deepEqual(
      await page.locator(".ranking tbody th").allTextContents(),
      graded.map(({ name }) => name),
    );
    await look(page, "exported-standings");
    for (const name of [NAME, "Cy"]) {
      await page.getByRole("link", { name, exact: true }).click();
      await page.locator(".fixtures a").nth(2).click();
      await page.locator(".board").waitFor();
      await page.keyboard.press("End");
      assert.match(await page.locator(".verdict").textContent(), /win/);
      assert.ok((await page.locator(".stage").textContent()).includes(name));
      await page.locator(".brand").click();
      await page.locator(".ranking").waitFor();
    }
    await page.evaluate(() => (location.hash = "#/record/0/30"));
    await page.getByText("That was not published.").waitFor();
  });

test("in Firefox, a link into an exported replay works from a disk", { timeout: 240_000 }, async (t) => {
  const executablePath =
    process.env.FIREFOX ?? execFileSync("sh", ["-c", "command -v firefox-esr"]).toString().trim();
  const browser = await launch({ browser: "firefox", executablePath });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${onDisk}#/record/0/1000000001?step=99`);
  await page.waitForSelector(".board");
  assert.match(await page.$eval(".verdict", (verdict) => verdict.textContent), /win/);
});
