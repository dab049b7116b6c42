// Games across a restart and across a network, and undo between people.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import {
  acting,
  built,
  button,
  executablePath,
  folder,
  look,
  open,
  sit,
  start,
  steps,
  TWO,
} from "./helpers.js";

const hand = (page) =>
  page.locator(".hand .tile-picture").evaluateAll((tiles) => tiles.map((tile) => tile.ariaLabel));

/** A server, and a browser for each of Ann and Bo, who have taken their starts in Tsuro. */
async function friends(t) {
  const server = start(t, "tabletop", ["web", "--port", "0", "--seed", "4"]);
  const [address] = `${await once(server.stdout, "data")}`.match(/http\S+/);
  const host = await open(t, address);
  await sit(host, "tsuro", TWO, "By invitation");
  await host.getByText("Bo has not joined yet").waitFor();
  const links = await Promise.all(["Ann", "Bo"].map((name) => host.getByLabel(name).inputValue()));
  await host.goto("about:blank");
  const pages = [];
  for (const link of links) {
    pages.push(await open(t, link, { expected: /ERR_/, viewport: { width: 375, height: 553 } }));
    await button(pages.at(-1), "Start here").click();
  }
  return { server, port: new URL(address).port, pages };
}

async function lay(page) {
  await button(page, "Lay the tile").waitFor();
  await acting(page, () => button(page, "Lay the tile").click());
}

test("two friends go on after the server is killed and started again", { timeout: 240_000 }, async (t) => {
  const { server, port, pages } = await friends(t);
  const [ann, bo] = pages;
  await button(ann, "Lay the tile").waitFor();
  if (process.env.SHOTS) await ann.screenshot({ path: join(process.env.SHOTS, "small-phone.png") });
  const { y, height } = await button(ann, "Lay the tile").boundingBox();
  assert.ok(y + height <= 553, `the button ends at ${y + height}`);
  for (const page of [ann, bo]) await lay(page);
  await button(ann, "Lay the tile").waitFor();
  const held = await hand(ann);

  server.kill("SIGKILL");
  await once(server, "exit");
  await bo.getByText("The connection is lost").waitFor();
  await once(start(t, "tabletop", ["web", "--port", port]).stdout, "data");
  await ann.reload();
  await button(ann, "Lay the tile").waitFor();
  assert.deepEqual([await hand(ann), await steps(ann)], [held, 4]);
  await lay(ann);
  await bo.locator(".log li").nth(4).waitFor();
});

test("an undo waits for the other's consent, and gives the tile back", { timeout: 240_000 }, async (t) => {
  const [ann, bo] = (await friends(t)).pages;
  await button(ann, "Lay the tile").waitFor();
  const held = await hand(ann);
  await lay(ann);
  await button(bo, "Lay the tile").waitFor();
  await bo.keyboard.press("3");
  await button(ann, "Undo").click();
  await button(bo, "Refuse").click();
  await ann.getByText("Bo refused.").waitFor();
  assert.equal(await bo.locator(".hand button").nth(2).getAttribute("aria-pressed"), "true");
  assert.equal(await steps(ann), 3);

  await button(ann, "Undo").click();
  await bo.getByText("Ann asks to undo").waitFor();
  await look(bo, "undo");
  await button(bo, "Agree").click();
  await button(ann, "Lay the tile").waitFor();
  assert.deepEqual([await hand(ann), await steps(ann)], [held, 2]);
  await bo.getByText("Moves were taken back once").waitFor();
  assert.equal(await bo.locator(".tsuro h2").textContent(), "Bo’s hand");
});

// The server has one new network namespace and the browser another, with a cable between the two.
const ACROSS = `set -e
unshare -n sleep 200 & far=$!
trap 'kill $far $server' EXIT
until [ "$(readlink /proc/$far/ns/net)" != "$(readlink /proc/self/ns/net)" ]; do sleep 0.05; done
ip link add near type veth peer name far netns $far
ip link set lo up; ip address add 10.9.0.1/24 dev near; ip link set near up
nsenter -t $far -n sh -c 'ip link set lo up; ip address add 10.9.0.2/24 dev far; ip link set far up'
until ip link show near | grep -q 'state UP'; do sleep 0.05; done
"$1" web --bind 0.0.0.0 --state "$2/across" >"$2/across.log" 2>&1 & server=$!
until grep -qs 'Other devices' "$2/across.log"; do sleep 0.05; done
nsenter -t $far -n node --input-type=module -e "$4" "$3" "$(grep -o 'http://10[^ ]*' "$2/across.log")"`;
const VISITOR = `import { chromium } from "playwright-core";
const browser = await chromium.launch({ executablePath: process.argv[1] });
const page = await browser.newPage();
await page.goto(process.argv[2]);
await page.locator("[data-game=pig] > .primary").click();
await page.getByRole("button", { name: "Roll" }).click();
console.log(page.url(), await page.locator(".log li").last().textContent());
await browser.close();`;
const hasNamespaces = spawnSync("unshare", ["-rn", "ip", "link", "add", "near", "type", "veth"]).status === 0;

test(
  "a browser in another network namespace plays at the address that is printed",
  { skip: !hasNamespaces },
  () => {
    const script = ["sh", "-c", ACROSS, "sh", join(built, "tabletop"), folder, executablePath, VISITOR];
    const seen = execFileSync("unshare", ["-rn", ...script], {
      cwd: new URL(".", import.meta.url),
      timeout: 180_000,
    });
    assert.match(`${seen}`, /^http:\/\/10\.9\.0\.1:8080\/#\/table\/\w+ Human: roll/);
  },
);
