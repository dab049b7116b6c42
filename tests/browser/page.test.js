// Whole games, replays and standings in Chromium: `cargo build --bins --examples && node --test tests/browser/*.test.js`.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { acting, button, folder, look, playOut, run, sit, start, visit } from "./helpers.js";

visit("Tsuro, by mouse, with a reload and a download", { reducedMotion: "no-preference" }, async (page) => {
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
      assert.equal(await page.locator(".log .tile-picture").count(), 4);
      assert.match(
        await page.locator(".log li").nth(3).textContent(),
        /^Ann lays a tile in row 3, column 1$/,
      );
      assert.equal(await page.locator(".log li").last().textContent(), "Ann starts at the left of row 3");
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
  const reason = await page.locator(".notice").textContent();
  assert.match(reason, /left the board|met/);
  assert.ok(run("replay", await download.path()).endsWith(`${reason}\n${verdict}\n`));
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
    // Another key between two presses of Enter shows that the second is meant.
    await page.keyboard.press("Shift");
    await acting(page, () => page.keyboard.press(isCovered ? "h" : "Enter"));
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
  assert.equal(await page.locator(".log li:visible").count(), 3, "the moves to come are hidden");
  await page.waitForURL(/\?step=2$/);
  await page.reload();
  await page.getByText(`2 of ${steps}`).waitFor();
  await page.getByRole("heading", { name: "Tsuro replay: game 1" }).waitFor();
  await page.getByRole("slider").fill(`${steps - 3}`);
  assert.equal(await page.locator(".board .face").count(), steps - 6);
  await look(page, "replay");
  await button(page, "Play").click();
  assert.match(await page.locator(".verdict").textContent(), /^For fouling, gone scores nothing/);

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
  assert.equal(await page.locator("td.meeting").count(), 64);
  await look(page, "standings");

  await page.getByRole("link", { name: "<i>Ann</i>" }).click();
  await page.locator(".fixtures").waitFor();
  await look(page, "games");
  await page.locator(".fixtures a").first().click();
  await page.locator(".transport").waitFor();
  await page.getByRole("link", { name: "Back" }).click();
  await page.locator(".fixtures").waitFor();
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
  assert.match(await playOut(page, () => acting(page, () => page.locator("[data-first]").click())), /wins/);
});

visit("a private remark shows only with its own hand", { program: "examples/love_letter" }, async (page) => {
  await sit(page, "love-letter", [
    ["human", "Ann"],
    ["human", "Bo"],
  ]);
  const [cover, remarks] = [page.locator("[data-key=cover]"), page.locator(".private")];
  let seen = 0;
  while (seen === 0) {
    await playOut(page, async () => {
      assert.equal(await remarks.count(), 0);
      const name = (await cover.textContent()).match(/Show (\w+)/)[1];
      await acting(page, () => cover.click());
      for (const remark of await remarks.allTextContents()) {
        assert.ok(remark.startsWith(`To ${name} alone: `), remark);
        if (seen++ === 0) await look(page, "love-letter");
      }
      const peek = page.locator(".action", { hasText: /^(priest|king) \d/ });
      await acting(page, () => peek.or(page.locator("[data-first]")).last().click());
    });
    if (seen === 0) await acting(page, () => button(page, "Rematch").click());
  }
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
    assert.match(await page.locator(".part").first().getAttribute("aria-label"), /^1, 0\.\d+ \(\d+\)( ★)?$/);
    assert.equal(await page.locator(".part text").count(), 7);
    await look(page, "connect-four");
  },
);

visit("the circuit's figures are those of its command", { expected: /400/ }, async (page) => {
  await page.getByText("See the figures").click();
  await page.locator(".figures").first().waitFor();
  await look(page, "circuit");
  for (const [label, value] of Object.entries({ Sides: "6", Cells: "5", Dice: "3", Laps: "20,000" }))
    await page.getByLabel(label).fill(value);
  await button(page, "Run").click();
  await page.waitForURL(/laps=20/);
  await page.reload();
  await page.waitForFunction(() => document.querySelectorAll(".figures tbody tr").length === 36);

  const { landings, probabilities } = JSON.parse(
    run(..."circuit --sides 6 --cells 5 --dice 3 --laps 2e4 --exact --seed 4 --json".split(" ")),
  );
  const column = (index) =>
    page.locator(".figures").last().locator(`td:nth-child(${index})`).allTextContents();
  assert.deepEqual((await column(3)).map(Number), landings);
  assert.deepEqual(
    await column(5),
    probabilities.map((chance) => `${(100 * chance).toFixed(3)}%`),
  );
  const best = await page.locator(".figures").first().locator("td:nth-child(2)").first().textContent();
  assert.equal(probabilities[best - 1], Math.max(...probabilities.slice(0, 5)));
  await page.getByLabel("Cells").fill("1000");
  await button(page, "Run").click();
  await page.getByRole("alert").getByText("up to 1000 spots").waitFor();
});
