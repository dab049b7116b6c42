// No move by accident, pictures that take clicks, and the secret link of a program.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { acting, button, folder, look, open, run, sit, start, visit, steps, TWO } from "./helpers.js";

const pressed = (page) =>
  page.locator(".hand button").evaluateAll((all) => all.map((one) => one.ariaPressed));

async function againstAMachine(page) {
  await sit(page, "tsuro", [TWO[0], ["simple", "Bo"]]);
  await button(page, "Start here").click();
  await button(page, "Lay the tile").waitFor();
}

visit("a slip against a machine is taken back", {}, async (page) => {
  await againstAMachine(page);
  assert.match(await page.locator(".log li").last().textContent(), /of (row|column) [34]$/);
  await button(page, "Lay the tile").click();
  await page.locator(".log li").nth(3).waitFor();
  await acting(page, () => button(page, "Undo").click());
  assert.equal(await steps(page), 2);
});

visit(
  "a finger lays a tile only by its button",
  { hasTouch: true, viewport: { width: 375, height: 667 } },
  async (page) => {
    await againstAMachine(page);
    await page.locator(".ghost").tap();
    const [pawn, rotate] = await Promise.all(
      [page.locator(".board .pawn").last(), button(page, "Rotate")].map((it) => it.boundingBox()),
    );
    await page.touchscreen.tap(pawn.x + pawn.width / 2, pawn.y + pawn.height / 2);
    await page.touchscreen.tap(rotate.x + rotate.width + 7, rotate.y + rotate.height / 2);
    await page.waitForTimeout(400);
    assert.equal(await steps(page), 2);
  },
);

visit("Enter picks the tile that has the keyboard, and lays it after a click elsewhere", {}, async (page) => {
  await againstAMachine(page);
  await page.locator(".hand button").nth(2).focus();
  await page.keyboard.press("Enter");
  assert.deepEqual([await pressed(page), await steps(page)], [["false", "false", "true"], 2]);
  await button(page, "Rules").click();
  await button(page, "Close").click();
  do await button(page, "Rotate").click();
  while ((await button(page, "Lay the tile").getAttribute("aria-disabled")) === "true");
  await acting(page, () => page.keyboard.press("Enter"));
  assert.ok((await steps(page)) >= 3);
});

visit("a move that stalls is shown to be on its way, and locks the hand", {}, async (page) => {
  await againstAMachine(page);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/moves", (route) => released.then(() => route.continue()));
  await button(page, "Lay the tile").click();
  await page.getByText("Sending the move").waitFor();
  const before = await pressed(page);
  await page.keyboard.press(`${before.indexOf("false") + 1}`);
  assert.deepEqual(await pressed(page), before);
  await acting(page, release);
  assert.equal(await page.locator("[inert]").count(), 0);
});

visit(
  "a double click is one move, and a long list is grouped and in view",
  { program: "examples/yahtzee" },
  async (page) => {
    await sit(page, "yahtzee", [TWO[0]]);
    // The clicks carry their own times, so they are one gesture however slow the machine is.
    const [session, began] = [await page.context().newCDPSession(page), Date.now() / 1000];
    async function click(clickCount) {
      const { x, y } = await page.locator(".action").first().boundingBox();
      const event = { x: x + 9, y: y + 9, button: "left", clickCount, timestamp: began + clickCount / 10 };
      for (const type of ["mousePressed", "mouseReleased"])
        await session.send("Input.dispatchMouseEvent", { type, ...event });
    }
    await acting(page, () => click(1));
    await page.waitForTimeout(800);
    await click(2);
    await page.waitForTimeout(400);
    assert.deepEqual([await steps(page), await page.locator(".group b").allTextContents()], [1, ["Keep"]]);
    await look(page, "yahtzee-long");
    const last = await page.locator(".action").last().boundingBox();
    assert.ok(last.y + last.height <= 800);
  },
);

visit(
  "a click on a column of Connect Four fills that column",
  { program: "examples/connect_four" },
  async (page) => {
    await sit(page, "connect-four", TWO);
    // The board is 70 by 73 units, and is centred in its image.
    const { x, y, width, height } = await page.locator(".picture").boundingBox();
    const click = (column) =>
      page.mouse.click(x + width / 2 + ((column - 4) * 10 * height) / 73, y + height / 3);
    for (let move = 0; move < 6; move++) await acting(page, () => click(2));
    await click(2);
    await acting(page, () => page.keyboard.press("7"));
    await page.keyboard.press("ArrowRight");
    await acting(page, () => page.keyboard.press("Enter"));
    const columns = (await page.locator(".log li").allTextContents()).map((line) => line.at(-1));
    assert.deepEqual([columns.slice(1).join(""), await page.locator(".action").count()], ["7222222", 0]);
  },
);

visit(
  "the keyboard stays on its column while a machine moves",
  { program: "examples/connect_four" },
  async (page) => {
    await sit(page, "connect-four", [TWO[0], ["random", "Bo"]]);
    await button(page, "4").focus();
    await page.keyboard.press("Enter");
    await page.locator(".log li").nth(1).waitFor();
    assert.equal(await page.locator(":focus").getAttribute("data-key"), "4");
  },
);

visit("Ur is played on its picture", { program: "examples/ur" }, async (page) => {
  await sit(page, "ur", TWO);
  for (let move = 0; move < 13; move++) await acting(page, () => page.locator(".part").last().click());
  assert.match(await page.locator(".log").textContent(), /enter/);
  await look(page, "ur");
});

visit("the bids and the call keep their places", {}, async (page) => {
  await sit(page, "liars-dice", [TWO[0], ["random", "Bo"]]);
  const places = () =>
    Promise.all(["Call it a lie", "Bid 2 × 6"].map((name) => button(page, name).boundingBox()));
  const before = await places();
  await acting(page, () => button(page, "Bid 1 × 1").click());
  await button(page, "Call it a lie").waitFor();
  assert.deepEqual(await places(), before);
});

visit("a private view says whose it is", { program: "examples/duel" }, async (page) => {
  await sit(page, "duel", [["random", "Bo"], TWO[0]]);
  assert.equal(await page.locator(".whose").textContent(), "As Ann sees it");
});

visit("Back shows the record that was picked there", {}, async (page) => {
  for (const name of ["Ann", "Cy"]) {
    writeFileSync(
      join(folder, `${name}.json`),
      run("play", "pig:goal=9", `${name}=random`, "random", "--json"),
    );
    await page.getByLabel("Replay a record").setInputFiles(join(folder, `${name}.json`));
    await page.locator(".racer", { hasText: name }).waitFor();
    await page.locator(".brand").click();
  }
  await page.evaluate(() => history.go(-3));
  await page.locator(".racer", { hasText: "Ann" }).waitFor();
});

test("a program is seated through its secret link", { timeout: 240_000 }, async (t) => {
  const program = `Mine=exec:python3 '${resolve("examples/player.py")}'`;
  const lines = createInterface(start(t, "tabletop", ["web", "--port", "0", "--player", program]).stdout);
  for await (const line of lines) {
    if (!line.startsWith("Mine")) continue;
    const page = await open(t, line.match(/http\S+/)[0]);
    await page.locator("[data-game=tsuro] > .primary").click();
    await button(page, "Start here").click();
    await page.getByText("Mine starts at").waitFor();
    return assert.equal(await page.locator(".company li").count(), 0);
  }
  assert.fail("no link was printed");
});
