// Choosing a game and its players, or a file to look at.

import { api, capital, showError, fill, html } from "./dom.js";

/**
 * @typedef {object} Listing
 * @property {string} name
 * @property {string} about
 * @property {string} opponent
 * @property {{key: string, value: number | string, range: [number, number] | null}[]} options
 * @property {{spec: string, about: string}[]} players
 */

/** @param {string} spec */
const kindOf = (spec) => spec.split(":")[0];

/**
 * @param {Listing} game
 * @param {number} seat
 */
function seatRow(game, seat) {
  const usual = seat === 0 ? "human" : kindOf(game.opponent);
  const choices = game.players.map(({ spec, about }) =>
    html("option", { value: spec, title: about, selected: kindOf(spec) === usual }, kindOf(spec)),
  );
  return html(
    "div",
    { class: "seat" },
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
      placeholder: "name",
      maxlength: 24,
      pattern: "[^:=]*",
      title: "A name without : or =",
    }),
  );
}

/** @param {Element[]} rows */
function lineup(rows) {
  /** @type {Record<string, number>} */
  const seen = {};
  return rows.map((row) => {
    const spec = row.querySelector("select")?.value ?? "";
    const name = row.querySelector("input")?.value.trim() || capital(kindOf(spec));
    const copy = (seen[`=${name}`] = (seen[`=${name}`] ?? 0) + 1);
    return `${name}${copy > 1 ? ` ${copy}` : ""}=${spec}`;
  });
}

/** @param {Listing} game */
function gameCard(game) {
  const seats = game.options.find(({ key }) => key === "seats");
  const [fewest, most] = seats?.range ?? [1, 1];
  const rows = html("div", { class: "seats" });
  const fewer = html(
    "button",
    { type: "button", "aria-label": "Remove a seat", onclick: () => resize(-1) },
    "−",
  );
  const more = html("button", { type: "button", "aria-label": "Add a seat", onclick: () => resize(1) }, "+");
  /** @param {number} change */
  function resize(change) {
    if (change < 0) rows.lastElementChild?.remove();
    for (let added = 0; added < change; added++) rows.append(seatRow(game, rows.children.length));
    fewer.disabled = rows.children.length <= fewest;
    more.disabled = rows.children.length >= most;
  }
  resize(Number(seats?.value ?? 1));

  // An option left empty is not sent, for its default may follow from another.
  const options = game.options.filter((option) => option !== seats);
  // A wrong option is reported when the game is started.
  const onchange = () => updateOpponents().catch(() => {});
  const fields = options.map(({ key, value }) => html("input", { name: key, placeholder: value, onchange }));
  const given = () =>
    fields.filter((field) => field.value.trim()).map((field) => `${field.name}=${field.value}`);

  /** The default opponent can depend on the options, as when a larger game cannot be solved. */
  async function updateOpponents() {
    const spec = `${game.name}:${[...given(), `seats=${rows.children.length}`].join(",")}`;
    /** @type {Listing} */
    const { opponent } = await api(`games/${encodeURIComponent(spec)}`);
    for (const choice of rows.querySelectorAll("option")) {
      if (choice.closest("[data-default-opponent]") && kindOf(choice.value) === kindOf(opponent))
        choice.selected = true;
    }
  }

  /** @param {Event} event */
  async function start(event) {
    event.preventDefault();
    await updateOpponents();
    const { id } = await api("tables", {
      game: `${game.name}:${given().join(",")}`,
      players: lineup([...rows.children]),
    });
    location.hash = `#/table/${id}`;
  }

  return html(
    "form",
    { class: "card game", "data-game": game.name, onsubmit: (event) => start(event).catch(showError) },
    html("h2", {}, capital(game.name)),
    html("p", { class: "quiet" }, game.about),
    rows,
    fields.length > 0 &&
      html(
        "details",
        {},
        html("summary", {}, "Options"),
        ...fields.map((field) => html("label", {}, field.name, field)),
      ),
    html(
      "div",
      { class: "row" },
      html("button", { class: "primary" }, "Play"),
      fewest < most && fewer,
      fewest < most && more,
    ),
  );
}

/** @param {File} file */
async function upload(file) {
  // The server reads it first: it knows the limits, and says what is wrong.
  await api("replay", file);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  sessionStorage.setItem("upload", new TextDecoder(encoding).decode(bytes));
  location.hash = "#/upload";
}

/** @param {HTMLElement} screen */
export async function showHome(screen) {
  /** @type {{games: Listing[], files: {name: string, journal: boolean}[]}} */
  const { games, files } = await api("site");
  const links = files.map(({ name, journal }, index) =>
    html(
      "a",
      { class: "button", href: `#/${journal ? "standings" : "record"}/${index}` },
      `${journal ? "Standings" : "Replay"}: ${name}`,
    ),
  );
  const picker = html("input", {
    type: "file",
    accept: ".json",
    onchange: ({ target }) => target.files[0] && upload(target.files[0]).catch(showError),
  });
  fill(
    screen,
    html("div", { class: "games" }, ...games.map(gameCard)),
    html(
      "section",
      { class: "card files" },
      html("h2", {}, "Records and tournaments"),
      html("div", { class: "row" }, ...links, html("label", {}, "Replay a record ", picker)),
    ),
  );
}
