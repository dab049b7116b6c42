// What the tests of the page share. With SHOTS set to a folder, `look` saves a picture of each screen there.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

export const built = resolve(process.env.BUILT ?? "target/debug");
export const folder = mkdtempSync(join(tmpdir(), "tabletop-"));
export const executablePath =
  process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
const browser = await chromium.launch({ executablePath });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const runProgram = (program, ...args) =>
  execFileSync(join(built, program), args, { cwd: folder, stdio: "pipe" }).toString();
export const run = (...args) => runProgram("tabletop", ...args);

/** The tests whose servers are being stopped, after which a page may complain. */
const finished = new WeakSet();

export function start(t, program, args) {
  const env = { ...process.env, XDG_STATE_HOME: folder };
  const child = spawn(join(built, program), args, { cwd: folder, env, stdio: ["pipe", "pipe", "ignore"] });
  t.after(() => [finished.add(t), child.kill()]);
  return child;
}

/** Starts a server for this test, and gives its address. */
export async function serve(t, args = [], program = "tabletop") {
  const [line] = await once(start(t, program, ["web", "--port", "0", "--seed", "4", ...args]).stdout, "data");
  return line.toString().match(/http\S+/)[0];
}

/** A page in a browser of its own, in which nothing but what is `expected` may go wrong in the console. */
export async function open(t, address, { expected = /^$/, ...options } = {}) {
  const page = await browser.newPage({
    viewport: { width: 1366, height: 800 },
    reducedMotion: "reduce",
    ...options,
  });
  const problems = [];
  page.on(
    "console",
    (message) =>
      ["error", "warning"].includes(message.type()) &&
      !expected.test(message.text()) &&
      !finished.has(t) &&
      problems.push(message.text()),
  );
  page.on("pageerror", (error) => problems.push(error.message));
  page.on(
    "request",
    (request) => request.url().startsWith(new URL(".", address).href) || problems.push(request.url()),
  );
  t.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(address);
  return page;
}

/** A test with a server and a page of its own. */
export function visit(name, { program, files = () => [], ...options }, work) {
  test(name, { timeout: 240_000 }, async (t) =>
    work(await open(t, await serve(t, files(), program), options), t),
  );
}

/** Checks that the screen fits a phone, and takes its pictures if asked. */
export async function look(page, name) {
  for (const [size, width, colorScheme] of [
    ["narrow", 375, "light"],
    ["narrow", 375, "dark"],
    ["wide", 1366, "dark"],
    ["wide", 1366, "light"],
  ]) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    assert.ok(
      (await page.evaluate(() => document.documentElement.scrollWidth)) <= width,
      `${name} is too wide`,
    );
    if (process.env.SHOTS)
      await page.screenshot({
        path: join(process.env.SHOTS, `${name}-${size}-${colorScheme}.png`),
        fullPage: true,
      });
  }
}

export async function sit(page, game, players, where = "One screen") {
  const card = page.locator(`[data-game="${game}"]`);
  for (const [seat, [kind, name]] of players.entries()) {
    if (seat >= 2) await card.getByText("Add a seat").click();
    await card.getByLabel(`Player in seat ${seat + 1}`).selectOption({ label: kind });
    await card.getByLabel(`Name in seat ${seat + 1}`).fill(name);
  }
  if (players.length > 1) await card.getByLabel("Where people sit").selectOption({ label: where });
  await card.getByRole("button", { name: "Play" }).click();
  await page.locator(".stage, .invitations").waitFor();
}

/** Does something, and waits until the page has drawn the answer to the request that it makes. */
export async function acting(page, work) {
  const shown = await page.locator(".stage > div > *").first().elementHandle();
  await work();
  await page.waitForFunction((old) => !old.isConnected, shown);
}

/** Calls `move` each time that a person can do something, and gives the verdict. */
export async function playOut(page, move) {
  for (let turn = 0; ; turn++) {
    await page.locator("[data-first], [data-key=cover], .verdict").first().waitFor();
    if (await page.locator(".verdict").count()) return page.locator(".verdict").textContent();
    await move(turn);
  }
}

export const button = (page, name) => page.getByRole("button", { name });

/** Two people, for `sit`. */
export const TWO = [
  ["human", "Ann"],
  ["human", "Bo"],
];

/** How many moves the log has. */
export const steps = (page) => page.locator(".log li").count();
