// Drives the page in Chromium: `cargo build --bins --examples && node --test tests/browser/page.test.js`.
// With SHOTS set to a folder, it saves a picture of each screen, wide and narrow, light and dark.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const built = resolve(process.env.BUILT ?? "target/debug");
const folder = mkdtempSync(join(tmpdir(), "tabletop-"));
const executablePath =
  process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
const browser = await chromium.launch({ executablePath });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const run = (...args) =>
  execFileSync(join(built, "tabletop"), args, { cwd: folder, stdio: "pipe" }).toString();

function start(t, program, args) {
  const child = spawn(join(built, program), args, { cwd: folder, stdio: ["pipe", "pipe", "ignore"] });
  t.after(() => child.kill());
  return child;
}

/** A test with a server and a page of its own, in which nothing may go wrong in the console. */
function visit(name, { program = "tabletop", files = () => [], motion = "reduce" }, work) {
  test(name, { timeout: 240_000 }, async (t) => {
    const [line] = await once(
      start(t, program, ["web", "--port", "0", "--seed", "4", ...files()]).stdout,
      "data",
    );
    const address = line.toString().match(/http\S+/)[0];
    const page = await browser.newPage({ viewport: { width: 1366, height: 800 }, reducedMotion: motion });
    const problems = [];
    page.on(
      "console",
      (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()),
    );
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("request", (request) => request.url().startsWith(address) || problems.push(request.url()));
    await page.goto(address);
    await work(page, t);
    assert.deepEqual(problems, []);
    await page.close();
  });
}

/** Checks that the screen fits a phone, and takes its pictures if asked. */
async function look(page, name) {
  for (const [size, width, colorScheme] of [
    ["narrow", 375, "dark"],
    ["wide", 1366, "light"],
  ]) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    assert.ok(
      (await page.evaluate(() => document.documentElement.scrollWidth)) <= width,
      `${name} is too wide`,
    );
    if (process.env.SHOTS)
      await page.screenshot({ path: join(process.env.SHOTS, `${name}-${size}.png`), fullPage: true });
  }
}

async function sit(page, game, players) {
  const card = page.locator(`[data-game="${game}"]`);
  for (const [seat, [kind, name]] of players.entries()) {
    if (seat >= 2) await card.getByLabel("Add a seat").click();
    await card.getByLabel(`Player in seat ${seat + 1}`).selectOption({ label: kind });
    await card.getByLabel(`Name in seat ${seat + 1}`).fill(name);
  }
  await card.getByRole("button", { name: "Play" }).click();
  await page.locator(".stage").waitFor();
}

/** Does something, and waits until the page has drawn the answer to the request that it makes. */
async function acting(page, work) {
  const shown = await page.locator(".stage > div > *").first().elementHandle();
  await work();
  await page.waitForFunction((old) => !old.isConnected, shown);
}

/** Calls `move` each time that a person can do something, and gives the verdict. */
async function playOut(page, move) {
  for (let turn = 0; ; turn++) {
    await page.locator("[data-first]").first().waitFor();
    if (await page.locator(".verdict").count()) return page.locator(".verdict").textContent();
    await move(turn);
  }
}

const button = (page, name) => page.getByRole("button", { name });

visit("Tsuro, by mouse, with a reload and a download", { motion: "no-preference" }, async (page) => {
  await look(page, "home");
  await sit(page, "tsuro", [
    ["human", "Ann"],
    ["simple", "Bo"],
    ["strong", "Cy"],
    ["simple", "Di"],
  ]);
  await look(page, "tsuro-start");
  await acting(page, () => page.getByLabel("Start at v 0 5").click());
  let explained = false;
  const verdict = await playOut(page, async (turn) => {
    if (turn === 1) {
      await page.reload();
      await page.locator(".ghost").waitFor();
      assert.equal(await page.locator(".log li").count(), 8);
    }
    if (turn === 1) await page.waitForTimeout(1500).then(() => look(page, "tsuro"));
    // Goes through the hand, and stops at the placement that goes least far.
    const forecasts = [];
    for (const tile of await page.locator(".hand button").all()) {
      for (let click = 0; click < 5; click++) {
        await tile.click();
        const text = await page.locator(".forecast").textContent();
        const isForbidden = (await button(page, "Lay the tile").getAttribute("aria-disabled")) === "true";
        assert.equal(text.includes("your own pawn"), isForbidden);
        assert.ok(await page.locator(".planned").count());
        explained ||= isForbidden;
        if (!isForbidden) forecasts.push([text, tile]);
      }
    }
    const [text, tile] = forecasts.sort(([a], [b]) => a.localeCompare(b))[0];
    do await tile.click();
    while ((await page.locator(".forecast").textContent()) !== text);
    await acting(page, () => button(page, "Lay the tile").click());
  });
  assert.ok(explained);
  await page.waitForTimeout(1600);
  await look(page, "tsuro-end");

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Download the record").click(),
  ]);
  assert.ok(
    run("replay", await download.path())
      .trim()
      .endsWith(verdict),
  );
  await page.getByRole("link", { name: "Replay" }).click();
  await page.locator(".transport").waitFor();
});

visit("Tsuro, by keyboard, for two at one screen", {}, async (page) => {
  await sit(page, "tsuro", [
    ["human", "<b>Ann</b>"],
    ["human", "Bo"],
  ]);
  const verdict = await playOut(page, async (turn) => {
    const isCovered = turn >= 2 && turn % 2 === 0;
    assert.equal(await page.getByText("The hands are covered.").count(), Number(isCovered));
    assert.equal(await page.locator(".hand").count(), Number(turn >= 2 && !isCovered));
    if (turn === 2) await look(page, "tsuro-covered");
    for (let press = 0; turn < 2 && press < 5 + 24 * turn; press++) await page.keyboard.press("ArrowRight");
    if (turn === 3) for (const key of ["r", "r", "r", "r"]) await page.keyboard.press(key);
    await acting(page, () => page.keyboard.press("Enter"));
  });
  assert.match(verdict, /win/);
  assert.equal(await page.locator("main b").count(), 0);
  assert.ok(await page.locator(".who", { hasText: "<b>Ann</b>" }).count());
});

for (const [game, rival, stop, limit] of [
  ["pig", "optimal", "Hold", 20],
  ["twenty-one", "watchful", "Done", 17],
]) {
  visit(`${game}, with the solver's chances`, {}, async (page) => {
    await sit(page, game, [
      ["human", "Ann"],
      [rival, "Bo"],
    ]);
    await button(page, "Show the chances").click();
    await page
      .getByText(game === "pig" ? "53.1% ★" : "45.3% ★")
      .first()
      .waitFor();
    const verdict = await playOut(page, async (turn) => {
      await page.getByText("★").first().waitFor();
      if (turn === (game === "pig" ? 12 : 3)) await look(page, game);
      const points = await page.locator(game === "pig" ? ".moving .quiet" : ".moving b").textContent();
      await acting(page, () => button(page, points.match(/\d+/)[0] >= limit ? stop : "Roll").click());
    });
    assert.match(verdict, /win/);
  });
}

function withFoul() {
  run(
    ..."tournament tsuro simple gone=exec:false strong:playouts=50 --table 3 --games 1 --seed 1 --out foul.jsonl".split(
      " ",
    ),
  );
  writeFileSync(join(folder, "game.json"), run(..."replay foul.jsonl --game 1 --json".split(" ")));
  return ["game.json"];
}

visit("a replay steps, scrubs, plays and marks fouls", { files: withFoul }, async (page) => {
  const steps = JSON.parse(readFileSync(join(folder, "game.json"))).steps.length;
  await page.getByText("Replay: game.json").click();
  await page.locator(".notice", { hasText: "Foul by gone (crash)" }).waitFor();
  assert.equal(await page.locator(".mark").count(), 1);
  await button(page, "Next move").click();
  await page.keyboard.press("ArrowRight");
  await page.getByText(`2 of ${steps}`).waitFor();
  await page.getByRole("slider").fill(`${steps - 3}`);
  assert.equal(await page.locator(".board .face").count(), steps - 6);
  await look(page, "replay");
  await button(page, "Play").click();
  await page.locator(".verdict").waitFor();

  await page.getByText("Tabletop").click();
  await page.getByLabel("Replay a record").setInputFiles(join(folder, "game.json"));
  await page.getByText(`0 of ${steps}`).waitFor();
});

function emptyJournal() {
  writeFileSync(join(folder, "cup.jsonl"), "");
  return ["cup.jsonl"];
}

visit("standings change while a tournament writes them", { files: emptyJournal }, async (page, t) => {
  await page.getByText("Standings: cup.jsonl").click();
  await page.getByRole("heading", { name: "Waiting" }).waitFor();
  const players = [
    "<i>Ann</i>=simple",
    "Bo=random",
    "Cy=strong:50",
    "Di=mcts:20",
    "Ed=mcts:200",
    "Flo=exec:false",
    "Gus=random",
    "Hal=simple",
  ];
  const host = start(t, "tabletop", [
    "tournament",
    "tsuro",
    ...players,
    "--games",
    "1e6",
    "--out",
    "cup.jsonl",
    "--threads",
    "1",
  ]);
  await page.locator(".ranking").waitFor();
  const first = await page.locator(".ranking").textContent();
  await page.waitForFunction((old) => document.querySelector(".ranking").textContent !== old, first);
  host.kill();
  await once(host, "exit");
  const { games, players: rows } = JSON.parse(run("standings", "cup.jsonl", "--json"));
  await page.getByRole("heading", { name: `Tsuro: ${games.toLocaleString("en")} of` }).waitFor();
  assert.deepEqual(
    await page.locator(".ranking tbody th").allTextContents(),
    rows.map(({ name }) => name),
  );
  assert.equal(await page.locator(".grid tbody td").count(), 64);
  await look(page, "standings");

  await page.getByRole("link", { name: "<i>Ann</i>" }).click();
  await page.locator(".fixtures").waitFor();
  await look(page, "games");
  await page.locator(".fixtures a").first().click();
  await page.locator(".transport").waitFor();
});

visit("a user's own game gets a page with no web code", { program: "examples/duel" }, async (page) => {
  await sit(page, "duel", [
    ["mcts", "Bo"],
    ["human", "Ann"],
  ]);
  await page.getByText("Bo: a secret move").waitFor();
  assert.ok(
    await page.locator(".picture").evaluate((image) => image.decode().then(() => image.naturalWidth)),
  );
  await look(page, "duel");
  assert.match(
    await playOut(page, () => acting(page, () => page.locator(".action").first().click())),
    /wins/,
  );
});

visit(
  "a game for points shows scores in its hints and at its end",
  { program: "examples/yahtzee" },
  async (page) => {
    await page.getByText("Options").click();
    await page.getByLabel("boxes").fill("1");
    await sit(page, "yahtzee", [["human", "Ann"]]);
    await button(page, "Show the chances").click();
    await page.getByText("score 2.106 ★").waitFor();
    const verdict = await playOut(page, async (turn) => {
      await page.getByText("★").first().waitFor();
      if (turn === 1) await look(page, "yahtzee");
      await acting(page, () => page.locator(".action", { hasText: "★" }).first().click());
    });
    assert.match(verdict, /^Ann scores \d\.$/);
  },
);

visit("Liar's Dice shows the mix, and hides the other dice until the call", {}, async (page) => {
  const card = page.locator('[data-game="liars-dice"]');
  assert.equal(await card.getByLabel("Player in seat 2").inputValue(), "optimal");
  await card.getByRole("button", { name: "Play" }).click();
  await button(page, "Show the chances").click();
  await page.getByText("Best play picks at random").waitFor();
  const chances = (await page.locator(".bids small").allTextContents()).map(parseFloat);
  assert.equal(chances.length, 12);
  assert.ok(Math.abs(chances.reduce((sum, chance) => sum + chance) - 100) < 0.7);
  assert.equal(await page.getByLabel("A hidden die").count(), 1);
  await look(page, "liars-dice");
  await acting(page, () => button(page, "Bid 2 × 6").click());
  await page.locator(".verdict").waitFor();
  assert.equal(await page.getByLabel("A hidden die").count(), 0);
  await look(page, "liars-dice-end");
});

visit("a Liar's Dice too large to solve is played against search", {}, async (page) => {
  const card = page.locator('[data-game="liars-dice"]');
  await card.getByText("Options").click();
  await card.getByLabel("dice").fill("5");
  await card.getByLabel("dice").press("Enter");
  await acting(page, () => button(page, "Bid 1 × 2").click());
  await button(page, "Call it a lie").waitFor();
  await look(page, "liars-dice-large");
  await acting(page, () => button(page, "Call it a lie").click());
  assert.match(await page.locator(".verdict").textContent(), /^(Human|Mcts) wins/);
  assert.match(await page.locator(".log").textContent(), /Mcts: \d+x\d/);
});

visit(
  "Connect Four has a picture, and hints from search",
  { program: "examples/connect_four" },
  async (page) => {
    await sit(page, "connect-four", [["human", "Ann"]]);
    await acting(page, () => button(page, "4").click());
    await button(page, "Show the chances").click();
    await page.getByText("Estimates from search").waitFor({ timeout: 120_000 });
    assert.match(await page.locator(".action small").first().textContent(), /^0\.\d+ \(\d+\)$/);
    await look(page, "connect-four");
  },
);
