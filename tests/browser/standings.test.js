// A tournament in the page: its figures, a projector, and a player's games.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { button, folder, look, open, run, runProgram, serve, visit } from "./helpers.js";

const NAMES = [
  "Maximiliana Featherstonehaugh",
  "Bartholomew Oyelaran-Smith",
  ...Array.from("CDEFGHIJK", (letter) => `${letter}. Student`),
];

function tournament(out, ...options) {
  const players = [...NAMES.map((name, index) => `${name}=hold:${2 * index + 2}`), "Crasher=exec:false"];
  run("tournament", "pig:goal=30", ...players, "--games", "1056", "--seed", "1", "--out", out, ...options);
  return [out];
}

visit(
  "the standings have the command's figures, and twelve fit a projector",
  { files: () => tournament("cup") },
  async (page) => {
    await page.getByText("Standings: cup").click();
    await page.locator(".ranking").waitFor();
    const rows = await page
      .locator(".ranking tbody tr")
      .evaluateAll((rows) =>
        rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim().replaceAll("\u00a0", " "))),
      );
    const lines = run("standings", "cup").split("\n");
    const asShare = (percent) => (parseFloat(percent) / 100).toFixed(3);
    for (const [index, [rank, name, share, interval, rating, games, fouls, ...meetings]] of rows.entries()) {
      const wanted = [
        rank,
        name,
        games,
        asShare(share),
        interval.split("–").map(asShare).join(" to "),
        rating,
        fouls,
      ];
      assert.equal(lines[3 + index].trim().replace(/ +/g, " "), wanted.join(" "));
      assert.deepEqual(
        lines[18 + index].trim().split(/ +/).slice(-12),
        meetings.map((cell) => cell.replace("·", ".")),
      );
    }
    assert.equal(rows.length, 12);
    const halves = await page.evaluate(() =>
      import("./figures.js").then(({ fixed }) => [
        fixed(1680.5, 0),
        fixed(1681.5, 0),
        fixed(0.0625, 3),
        fixed(1.005, 2),
      ]),
    );
    assert.deepEqual(halves, ["1680", "1682", "0.062", "1.00"]);

    for (const [width, height] of [
      [1920, 1080],
      [1280, 720],
      [1024, 768],
    ]) {
      await page.setViewportSize({ width, height });
      await page.waitForFunction(() => {
        const [table, all] = [document.querySelector(".scroll"), document.documentElement];
        return all.scrollHeight <= innerHeight && table.scrollWidth <= table.clientWidth;
      });
      if (process.env.SHOTS)
        await page.screenshot({ path: join(process.env.SHOTS, `projector-${width}.png`) });
    }
    await look(page, "twelve");
  },
);

visit("a lone shard is explained", { files: () => tournament("shard", "--shard", "2/4") }, async (page) => {
  await page.getByText("Standings: shard").click();
  await page.getByText("This file is shard 2 of 4").waitFor();
});

function growing() {
  tournament("whole");
  writeFileSync(
    join(folder, "live"),
    `${readFileSync(join(folder, "whole"), "utf8").split("\n").slice(0, 1000).join("\n")}\n`,
  );
  return ["live"];
}

visit("a click outlasts a redraw, and a list of games keeps its place", { files: growing }, async (page) => {
  await page.getByText("Standings: live").click();
  await page.getByRole("link", { name: "Crasher" }).hover();
  await page.mouse.down();
  appendFileSync(
    join(folder, "live"),
    readFileSync(join(folder, "whole"), "utf8").split("\n").slice(1000).join("\n"),
  );
  await page.waitForResponse(async (response) => (await response.json()).games === 1056);
  await page.waitForTimeout(100);
  await page.mouse.up();
  await page.getByRole("heading", { name: "The games of Crasher" }).waitFor();

  await page.goto(page.url().replace("Crasher", "C. Student"));
  await button(page, "More games").dblclick({ delay: 40 });
  const entry = page.locator(".fixtures a").nth(80);
  await entry.scrollIntoViewIfNeeded();
  const [place, texts] = [await entry.boundingBox(), await page.locator(".fixtures a").allTextContents()];
  assert.deepEqual([texts.length, new Set(texts).size], [100, 100]);
  await entry.click();
  await page.locator(".transport").waitFor();
  await page.goBack();
  await entry.waitFor();
  assert.deepEqual(await entry.boundingBox(), place);

  await page.getByLabel("Only those in which it fouled").check();
  await page.getByText("There are none.").waitFor();
});

visit(
  "partners get their pairings, and no shares",
  {
    program: "examples/published",
    files() {
      const game = "hanabi:colours=2,hand=2,hints=3,lives=1";
      runProgram(
        "examples/published",
        "tournament",
        game,
        "careful",
        "random",
        "--games=60",
        "--seed=1",
        "--out=fireworks",
      );
      return ["fireworks"];
    },
  },
  async (page) => {
    await page.goto(`${page.url().split("#")[0]}#/standings/0`);
    await page.locator(".ranking").waitFor();
    assert.deepEqual(await page.locator("thead th").allTextContents(), [
      "#",
      "Player",
      "Score",
      "Rating",
      "Games",
      "Fouls",
      "+1",
      "+2",
    ]);
    assert.deepEqual(await page.locator(".pairing").allTextContents(), ["4.45", "0.00", "0.00", "0.00"]);
    await look(page, "pairings");
    await page.getByRole("link", { name: "careful" }).click();
    await page.getByText("Game 1", { exact: true }).waitFor();
    const results = await page.locator("li strong").allTextContents();
    assert.ok(results.length === 40 && results.every((result) => /^score \d+$/.test(result)), `${results}`);
  },
);

test("a table that is cut off says so, and Back finds the place in it", { timeout: 240_000 }, async (t) => {
  run("tournament", "pig:goal=6", ...Array(30).fill("random"), "--games", "870", "--out", "thirty.jsonl");
  const page = await open(t, `${await serve(t, ["thirty.jsonl"])}#/standings/0`, {
    viewport: { width: 1000, height: 720 },
  });
  const note = () =>
    page.locator(".standings p").evaluate((note) => getComputedStyle(note, "::before").content);
  assert.match(await note(), /goes on to the right/);

  await page.setViewportSize({ width: 375, height: 553 });
  const last = page.locator(".ranking a").last();
  await last.scrollIntoViewIfNeeded();
  const top = await page.evaluate(() => scrollY);
  await last.click();
  await page.getByRole("link", { name: "Standings" }).click();
  await page.waitForFunction((top) => top > 0 && scrollY === top && document.querySelector(".ranking"), top);
});
