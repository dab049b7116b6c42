// Choosing a game and its players, or a file to look at.

import { readAddress } from "./address.js";
import { api, isExported } from "./api.js";
import { capital, fill, html, image } from "./dom.js";
import { once } from "./input.js";
import { openGames } from "./open-games.js";
import { optionField, optionList } from "./options.js";

/**
 * @typedef {object} Listing
 * @property {string} name
 * @property {string} about
 * @property {string | null} icon
 * @property {boolean} has_report
 * @property {string} opponent
 * @property {import("./options.js").Option[]} options
 * @property {{spec: string, about: string, name?: string}[]} players
 */

/** @param {string} spec */
const kindOf = (spec) => spec.split(":")[0];

/**
 * @param {Listing} game
 * @param {number} seat
 */
function seatRow(game, seat) {
  const usual = seat === 0 ? "human" : kindOf(game.opponent);
  const choices = game.players.map(({ spec, about, name }) =>
    html("option", { value: spec, title: about, selected: kindOf(spec) === usual }, name ?? kindOf(spec)),
  );
  return html(
    "div",
    { class: "seat" },
    html("span", { class: "quiet" }, seat + 1),
    html(
      "select",
      {
        "aria-label": `Player in seat ${seat + 1}`,
        "data-default-opponent": seat > 0,
        onchange: ({ target }) => target.removeAttribute("data-default-opponent"),
      },
      ...choices,
    ),
    html("input", {
      "aria-label": `Name in seat ${seat + 1}`,
      placeholder: "optional",
      maxlength: 24,
      pattern: "[^:=]*",
      title: "A name without : or =",
    }),
  );
}

/**
 * Each seat as `name=player`. A name that comes again gets the first number that makes it new.
 * @param {Element[]} rows
 */
function lineup(rows) {
  const specs = rows.map((row) => row.querySelector("select")?.value ?? "");
  const names = rows.map(
    (row) =>
      row.querySelector("input")?.value.trim() ||
      capital(row.querySelector("select")?.selectedOptions[0].text ?? ""),
  );
  names.forEach((name, seat) => {
    if (names.indexOf(name) === seat) return;
    let number = 2;
    while (names.includes(`${name} ${number}`)) number++;
    names[seat] = `${name} ${number}`;
  });
  return names.map((name, seat) => `${name}=${specs[seat]}`);
}

/** @param {Listing} game */
const introduction = ({ name, about, icon }) => [
  icon
    ? image(icon, { class: "icon", alt: "" })
    : html("div", { class: "icon", "aria-hidden": "true" }, capital(name)[0]),
  html("h2", {}, capital(name)),
  html("p", { class: "quiet" }, about),
];

/** @param {Listing} game */
const reportCard = (game) =>
  html(
    "section",
    { class: "card game", "data-game": game.name },
    ...introduction(game),
    html(
      "a",
      { class: "button primary", href: `#/report/${encodeURIComponent(game.name)}` },
      "See the figures",
    ),
  );

/** @param {Listing} game */
function gameCard(game) {
  const seats = game.options.find(({ key }) => key === "seats");
  const [fewest, most] = seats?.range ?? [1, 1];
  const rows = html("div", { class: "seats" });
  const fewer = html("button", { type: "button", onclick: () => resize(-1) }, "Remove a seat");
  const more = html("button", { type: "button", onclick: () => resize(1) }, "Add a seat");
  /** @param {number} change */
  function resize(change) {
    if (change < 0) rows.lastElementChild?.remove();
    for (let added = 0; added < change; added++) rows.append(seatRow(game, rows.children.length));
    fewer.disabled = rows.children.length <= fewest;
    more.disabled = rows.children.length >= most;
  }
  resize(Number(seats?.value ?? 1));

  const fields = game.options.filter((option) => option !== seats).map((option) => optionField(option));
  const where = html(
    "select",
    {},
    html("option", {}, "One screen"),
    html("option", { value: "invite" }, "By invitation"),
  );

  /** The default opponent can depend on the options, as when a larger game cannot be solved. */
  async function updateOpponents() {
    if (kindOf(game.opponent) === "exec") return;
    /** @type {Listing} */
    const { opponent } = await api(
      `games/${encodeURIComponent(`${game.name}:${optionList(form)},seats=${rows.children.length}`)}`,
    );
    for (const choice of rows.querySelectorAll("option")) {
      if (choice.closest("[data-default-opponent]") && kindOf(choice.value) === kindOf(opponent))
        choice.selected = true;
    }
  }

  async function start() {
    await updateOpponents();
    const invite = where.value === "invite";
    const body = { game: `${game.name}:${optionList(form)}`, players: lineup([...rows.children]), invite };
    location.hash = `#/${invite ? "invitations" : "table"}/${(await api("tables", { body })).id}`;
  }

  const form = html(
    "form",
    { class: "card game", "data-game": game.name, onsubmit: once(start) },
    ...introduction(game),
    // These come before the seats, so that they stay under the pointer.
    fewest < most && html("div", { class: "pair" }, more, fewer),
    html(
      "div",
      { class: "seat quiet headings", "aria-hidden": "true" },
      ...["Seat", "Player", "Name"].map((heading) => html("span", {}, heading)),
    ),
    rows,
    most > 1 && html("label", { class: "pair" }, "Where people sit", where),
    fields.length > 0 &&
      // A wrong option is reported when the game is started.
      html(
        "details",
        { onchange: () => updateOpponents().catch(() => {}) },
        html("summary", {}, "Options"),
        ...fields,
      ),
    html("button", { class: "primary" }, "Play"),
  );
  return form;
}

/** @param {HTMLInputElement} picker */
async function upload(picker) {
  const [file] = picker.files ?? [];
  // An empty picker reports the same file again, once it has been mended.
  picker.value = "";
  if (!file) return;
  const bytes = new Uint8Array(await file.slice(0, (4 << 20) + 1).arrayBuffer());
  const start = String.fromCharCode(...bytes.slice(0, 200));
  if (start.replaceAll("\0", "").includes('"tabletop-journal"'))
    throw new Error(
      `${file.name} is a tournament’s journal. To see it here, name it after \`web\` when you start the server.`,
    );
  // The server reads it first: it knows the limits, and says what is wrong.
  await api("replay", { body: new Blob([bytes]) }).catch((error) => {
    throw new Error(`Cannot replay ${file.name}: ${error.message}`);
  });
  // Each entry of the history has its own record.
  history.pushState({ record: bytes, from: "#/" }, "", "#/upload");
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/**
 * @param {HTMLElement} screen
 * @param {AbortSignal} left
 */
export async function showHome(screen, left) {
  /** @type {[{games: Listing[], files: {name: string, journal: boolean}[]}, HTMLElement[]]} */
  const [{ games, files }, open] = await Promise.all([
    api("site", { signal: left }),
    isExported ? [] : openGames(),
  ]);
  // The server's secret link for a program seats that as the opponent.
  const key = readAddress().query.get("program");
  if (key) {
    const { name } = await api(`programs/${encodeURIComponent(key)}`, { signal: left });
    const program = { spec: `exec:${key}`, about: "your own program", name };
    for (const game of games)
      Object.assign(game, { opponent: program.spec, players: [...game.players, program] });
  }
  const links = files.map(({ name, journal }, index) =>
    html(
      "a",
      { class: "button", href: `#/${journal ? "standings" : "record"}/${index}` },
      `${journal ? "Standings" : "Replay"}: ${name}`,
    ),
  );
  if (isExported && links.length === 1) return location.replace(links[0].hash);
  const picker = html("input", {
    type: "file",
    accept: ".json",
    onchange: once(({ target }) => upload(target)),
  });
  fill(
    screen,
    open.length > 0 &&
      html(
        "section",
        { class: "card list" },
        html("h2", {}, "Your open games"),
        html("div", { class: "row open" }, ...open),
      ),
    html("div", { class: "games" }, ...games.map((game) => (game.has_report ? reportCard : gameCard)(game))),
    html(
      "section",
      { class: "card list" },
      html("h2", {}, "Records and tournaments"),
      html("div", { class: "row" }, ...links, !isExported && html("label", {}, "Replay a record ", picker)),
    ),
  );
}
