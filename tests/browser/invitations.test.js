// Games between separate browsers, and games across a network cut.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { test } from "node:test";
import { acting, button, look, open, serve, sit } from "./helpers.js";

/** One browser's connection to the server. It keeps all that is sent to the browser, and can be cut. */
async function network(t, address) {
  const [sockets, line] = [new Set(), { answers: [], isUp: true }];
  const proxy = createServer((near) => {
    if (!line.isUp) return near.destroy();
    const [far, chunks] = [connect(new URL(address).port, "127.0.0.1"), []];
    line.answers.push(chunks);
    far.on("data", (chunk) => chunks.push(chunk));
    near.pipe(far).pipe(near);
    for (const socket of [near, far])
      sockets.add(socket.on("error", () => [near, far].forEach((end) => end.destroy())));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  line.address = `http://127.0.0.1:${proxy.address().port}/`;
  line.cut = () => {
    line.isUp = false;
    sockets.forEach((socket) => socket.destroy());
  };
  t.after(() => [line.cut(), proxy.close()]);
  return line;
}

const CUT = /ERR_(CONNECTION|EMPTY|SOCKET)/;

/** Opens a game of Tsuro by invitation, and gives a browser for Ann, one for Bo, and one for an onlooker. */
async function invite(t, players) {
  const address = await serve(t);
  const host = await open(t, address);
  await sit(host, "tsuro", players, "By invitation");
  await host.getByText("--bind 0.0.0.0").waitFor();
  await look(host, "invitations");
  const browsers = [];
  for (const name of ["Ann", "Bo", "Onlookers"]) {
    const [link, line] = [new URL(await host.getByLabel(name).inputValue()), await network(t, address)];
    browsers.push({
      line,
      id: link.hash.split("/")[2],
      page: await open(t, line.address + link.hash, { expected: /ERR_|409|404/ }),
    });
  }
  // The machines must move without it.
  await host.getByText("Bo is here").waitFor();
  await host.goto("about:blank");
  return browsers;
}

/** Has Ann and Bo take the first action that their pages offer, to the end. It calls `before` ahead of each. */
async function playOut([ann, bo], before = () => {}) {
  for (let turn = 0; !(await ann.page.locator(".verdict").count()); await ann.page.waitForTimeout(30)) {
    for (const [seat, { page }] of [ann, bo].entries()) {
      if (!(await page.getByText("Your move").count())) continue;
      if (turn < 2)
        for (let press = 0; press < 4 + 24 * seat; press++) await page.keyboard.press("ArrowRight");
      await before(turn++, seat);
      await acting(page, () => page.locator("[data-first]").click());
    }
  }
}

/** Checks that every tile sent to a browser was in its own hand or already on the board, and that it got no other id. */
function checkSecrets(browsers) {
  const TILE = /\[\[\d,\d\],\[\d,\d\],\[\d,\d\],\[\d,\d\]\]/g;
  const bodies = ({ line }) =>
    line.answers.map((chunks) => Buffer.concat(chunks).toString().split("\r\n\r\n")[1] ?? "");
  const states = (browser) =>
    bodies(browser)
      .filter((body) => body.includes('"revision":'))
      .map((body) => JSON.parse(body));
  const tilesOf = (value) => JSON.stringify(value).match(TILE) ?? [];
  const hands = browsers.map(
    (browser) => new Map(states(browser).map(({ frame }) => [frame.step, tilesOf(frame.scene.hand)])),
  );
  let compared = 0;
  for (const [index, browser] of browsers.entries()) {
    const others = browsers.filter((other) => other !== browser);
    assert.ok(others.every(({ id }) => bodies(browser).every((body) => !body.includes(id))));
    assert.equal(
      bodies(browser).filter((body) => body.match(TILE) && !body.includes('"revision":')).length,
      0,
    );
    for (const state of states(browser).filter(({ frame }) => frame.verdict === null)) {
      const theirs = [0, 1]
        .filter((seat) => seat !== index)
        .flatMap((seat) => hands[seat].get(state.frame.step) ?? []);
      assert.deepEqual(
        tilesOf(state).filter((tile) => theirs.includes(tile)),
        [],
      );
      compared += Number(theirs.length > 0);
    }
  }
  assert.ok(compared >= 6, `only ${compared} states could be compared`);
}

const PLAYERS = [
  ["human", "Ann"],
  ["human", "Bo"],
  ["simple", "Cy"],
];

test(
  "a whole game between two browsers, neither of which is sent the other's hand",
  { timeout: 240_000 },
  async (t) => {
    const browsers = await invite(t, PLAYERS);
    const [ann, bo, onlooker] = browsers.map(({ page }) => page);
    await playOut(browsers, async (turn) => {
      if (turn !== 3) return;
      assert.deepEqual(
        [await ann.locator(".tsuro h2").textContent(), await bo.locator(".tsuro h2").textContent()],
        ["Ann’s hand", "Bo’s hand"],
      );
      await look(bo, "invited");
      await look(onlooker, "onlooker");
    });
    checkSecrets(browsers);
    assert.equal(
      await onlooker.locator(".verdict").textContent(),
      await ann.locator(".verdict").textContent(),
    );

    await button(ann, "Rematch").click();
    await button(bo, "Go to the rematch").click();
    await bo.getByText("Your move").waitFor();
    await ann.getByText("Bo is here").waitFor();
    await button(ann, "Leave the game").click();
    await look(ann, "leaving");
    await button(ann, "Give up my seat").click();
    await bo.getByText("Ann has left").waitFor();
    await button(bo, "Start here").click();
    await button(bo, "Lay the tile").waitFor();

    await button(bo, "Leave the game").click();
    await button(bo, "Give up my seat").click();
    await bo.locator(".games").waitFor();
    await button(onlooker, "Go to the rematch").click();
    await onlooker.getByRole("alert").getByText("ended when its last player left").waitFor();
  },
);

test(
  "the same across a network cut, of the mover and of the one who waits",
  { timeout: 240_000 },
  async (t) => {
    const browsers = await invite(t, PLAYERS);
    const notices = [];
    await playOut(browsers, async (turn, seat) => {
      if (turn !== 2 && turn !== 3) return;
      const { line, page } = browsers[turn === 2 ? 1 - seat : seat];
      line.cut();
      await page.getByText("The connection is lost").waitFor();
      notices.push(
        page
          .waitForTimeout(1200)
          .then(() => (line.isUp = true))
          .then(() => page.getByText("The connection is lost").waitFor({ state: "hidden" })),
      );
    });
    assert.equal((await Promise.all(notices)).length, 2);
    checkSecrets(browsers);
    assert.equal(
      await browsers[1].page.locator(".verdict").textContent(),
      await browsers[0].page.locator(".verdict").textContent(),
    );
  },
);

test("at one screen, a machine's move comes after a cut", { timeout: 240_000 }, async (t) => {
  const line = await network(t, await serve(t));
  const page = await open(t, line.address, { expected: CUT });
  await sit(page, "tsuro", [
    ["human", "Ann"],
    ["simple", "Bo"],
  ]);
  await page.route(
    "**/moves",
    (route) => {
      if (line.isUp && !route.request().postDataJSON().action) line.cut();
      return route.continue();
    },
    { times: 2 },
  );
  await button(page, "Start here").click();
  await page.getByText("The connection is lost").waitFor();
  await page.getByText("Bo is thinking").waitFor();
  line.isUp = true;
  await button(page, "Lay the tile").waitFor();
});
