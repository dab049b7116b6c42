// Double clicks, keys, fingers, small screens and mistaken input at a table and on the home page.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { acting, button, folder, look, run, sit, visit, steps, TWO } from "./helpers.js";

/** Starts Ann and Bo at these points, and uncovers Ann's hand. */
async function begin(page, starts = ["h 0 4", "h 6 4"]) {
  await sit(page, "tsuro", TWO);
  for (const start of starts)
    await acting(page, () => page.getByLabel(`Start at ${start}`, { exact: true }).click());
  await acting(page, () => button(page, "Show Ann’s hand").click());
}

visit("Enter, pressed twice or held, leaves the next hand covered", {}, async (page) => {
  await begin(page);
  await page.route("**/*uncover*", () => {}, { times: 1 });
  await acting(page, () => button(page, "Cover the hand").click());
  await page.unrouteAll();
  assert.equal(await page.locator(".hand").count(), 0);
  await acting(page, () => page.keyboard.press("h"));
  await acting(page, () => page.keyboard.down("Enter"));
  for (let repeat = 0; repeat < 5; repeat++) await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  for (const wait of [0, 600]) await page.waitForTimeout(wait).then(() => page.keyboard.press("Enter"));
  await page.waitForTimeout(300);
  assert.deepEqual([await steps(page), await page.locator(".hand").count()], [3, 0]);
});

visit("the keys work after a click on the board, and the dashed route lays the tile", {}, async (page) => {
  await begin(page);
  await page.locator(".board").click({ position: { x: 300, y: 300 } });
  await page.keyboard.press("2");
  assert.equal(await page.locator(".hand button").nth(1).getAttribute("aria-pressed"), "true");
  while ((await button(page, "Lay the tile").getAttribute("aria-disabled")) === "true")
    await page.keyboard.press("r");
  const { x, y } = await page.locator(".planned").evaluate((path) => {
    const point = path.getPointAtLength(4);
    return new DOMPoint(point.x, point.y).matrixTransform(path.getScreenCTM()).toJSON();
  });
  await acting(page, () => page.mouse.click(x, y));
  assert.equal(await steps(page), 3);
});

visit("two pawns that meet keep both trails, and the page says that they met", {}, async (page) => {
  const play = (seed) =>
    run(...`play tsuro Ann=random Bo=random --record met.json --seed ${seed}`.split(" "));
  for (let seed = 0; !play(seed).includes(" met."); seed++) assert.ok(seed < 500);
  await page.getByLabel("Replay a record").setInputFiles(join(folder, "met.json"));
  await page.locator(".transport").waitFor();
  await page.keyboard.press("End");
  await page.getByText("The pawns of Ann and Bo met. All went out together.").waitFor();
  const widths = await page
    .locator(".trail")
    .evaluateAll((trails) => trails.map((trail) => parseFloat(getComputedStyle(trail).strokeWidth)));
  assert.ok(widths[0] > 2 * widths[1]);
  await look(page, "met");
});

visit("Roll stays under the pointer, and the die says whose it is", {}, async (page) => {
  await sit(page, "pig", TWO);
  const box = await button(page, "Roll").boundingBox();
  for (let roll = 0; roll < 8; roll++)
    await acting(page, () => page.mouse.click(box.x + box.width - 3, box.y + 3));
  const lines = await page.locator(".log li").allTextContents();
  assert.equal(lines.filter((line) => line.includes(": roll")).length, 8);
  assert.equal(await page.locator(".dice figcaption").textContent(), `${lines[0].split(":")[0]} rolled`);
});

visit(
  "a double click opens one game, which the home page lists until it is ended",
  { expected: /404/ },
  async (page) => {
    const card = page.locator('[data-game="pig"]');
    await card.getByText("Add a seat").click();
    for (const [seat, name] of ["Ann", "Ann", "Ann 2"].entries())
      await card.getByLabel(`Name in seat ${seat + 1}`).fill(name);
    let opened = 0;
    page.on("request", (request) => (opened += Number(request.url().endsWith("/api/tables"))));
    await button(card, "Play").dblclick({ delay: 40 });
    await page.getByText("Ann 3").waitFor();
    await button(page, "Rules").click();
    await page.getByRole("dialog").getByText("A 1 loses that total").waitFor();
    await page.keyboard.press("Escape");

    await button(page, "Leave the game").click();
    await button(page, "Leave it open").click();
    await page.getByText("Your open games").waitFor();
    await look(page, "home-open");
    await page.getByRole("link", { name: "Ann · Ann 3 · Ann 2" }).click();
    await button(page, "Leave the game").click();
    await button(page, "End it for everybody").click();
    await card.waitFor();
    assert.deepEqual([opened, await page.getByText("Your open games").count()], [1, 0]);
  },
);

for (const [game, control] of [
  ["tsuro", "Lay the tile"],
  ["pig", "Roll"],
]) {
  visit(`with eight seats of ${game}, the controls are in view on small screens`, {}, async (page) => {
    await sit(
      page,
      game,
      Array.from({ length: 8 }, (_, seat) => [seat === 0 ? "human" : "random", `Player ${seat}`]),
    );
    if (game === "tsuro") await button(page, "Start here").click();
    await button(page, control).waitFor();
    for (const [width, height] of [
      [1366, 625],
      [1280, 800],
      [844, 390],
      [375, 667],
    ]) {
      await page.setViewportSize({ width, height });
      if (process.env.SHOTS)
        await page.screenshot({ path: join(process.env.SHOTS, `eight-${game}-${width}.png`) });
      for (const part of [button(page, control), ...(await page.locator(".board").all())]) {
        const box = await part.boundingBox();
        assert.ok(
          box.y >= 0 && box.y + box.height <= height,
          `at ${width} × ${height} it ends at ${box.y + box.height}`,
        );
      }
    }
  });
}

visit(
  "on a phone a tap picks the nearest start, and is not final",
  { hasTouch: true, viewport: { width: 375, height: 667 } },
  async (page) => {
    await sit(page, "tsuro", TWO);
    await page.getByLabel("Start at h 0 4").tap();
    const box = await page.getByLabel("Start at v 6 5").boundingBox();
    await page.touchscreen.tap(box.x - 30, box.y + box.height / 2);
    assert.equal(await steps(page), 0);
    await acting(page, () => button(page, "Start here").tap());
    assert.equal(await page.locator(".log li").textContent(), "Ann starts at the right of row 3");
  },
);

visit("a player who is knocked out is told why", {}, async (page) => {
  await page.locator('[data-game="twenty-one"]').getByText("Options").click();
  await page.getByLabel("Target").fill("1");
  await sit(page, "twenty-one", TWO);
  while (!(await page.locator(".notice").textContent()))
    await acting(page, () => button(page, "Roll").click());
  assert.match(await page.locator(".notice").textContent(), /^Ann is out: bust with \d\.$/);
});

visit("a slow hint shows that it is coming", {}, async (page) => {
  await sit(page, "twenty-one", TWO);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/hint", (route) => released.then(() => route.continue()));
  await button(page, "Show the chances").click();
  await page.getByText("Working out the chances").waitFor();
  release();
  await page.getByText("Working out the chances").waitFor({ state: "hidden" });
});

visit(
  "a wrong file or address gets one plain message, and a mended file opens",
  { expected: /400|404/ },
  async (page) => {
    run(..."tournament pig random chase --games 2 --out cup.jsonl".split(" "));
    const [record, alert] = [run(..."replay cup.jsonl --game 1 --json".split(" ")), page.getByRole("alert")];
    const pick = (name) => page.getByLabel("Replay a record").setInputFiles(join(folder, name));
    await pick("cup.jsonl");
    await alert.getByText("is a tournament’s journal").waitFor();
    for (const [content, cause] of [
      ["", "it is empty"],
      [record.slice(0, 200), "it ends too soon"],
    ]) {
      writeFileSync(join(folder, "game.json"), content);
      await pick("game.json");
      await alert.getByText(cause).waitFor();
    }
    writeFileSync(join(folder, "game.json"), record);
    await pick("game.json");
    await page.locator(".transport").waitFor();

    for (const [hash, cause] of [
      ["table/%", "nothing at this address"],
      ["standings/3", "no such file"],
      ["record/x", "nothing at this address"],
      ["table/0", "no such game"],
    ]) {
      await page.goto(`${page.url().split("#")[0]}#/${hash}`);
      await alert.getByText(cause).waitFor();
      assert.deepEqual(
        [await page.locator("h1").textContent(), await page.locator("main").textContent()],
        ["", "Back to the games"],
      );
    }
    await page.goto(`${page.url().split("#")[0]}#/standings/3`);
    await alert.getByText("no such file").waitFor();
    await assert.rejects(page.waitForRequest(/standings/, { timeout: 2500 }));
  },
);
