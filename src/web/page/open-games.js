// The games that this browser has open, which the home page lists.

import { api, Refusal } from "./api.js";
import { capital, html } from "./dom.js";

const KEY = "tables";
const MAX_REMEMBERED = 12;

/** @returns {string[]} */
function remembered() {
  // A browser may be set to refuse storage.
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "[]");
  } catch {
    return [];
  }
}

/**
 * @param {string} id
 * @param {boolean} isOpen
 */
export function remember(id, isOpen) {
  const others = remembered().filter((other) => other !== id);
  try {
    localStorage.setItem(KEY, JSON.stringify((isOpen ? [id, ...others] : others).slice(0, MAX_REMEMBERED)));
  } catch {
    // The game then only goes unlisted.
  }
}

/**
 * The game's name, and who this browser is in it.
 * @param {import("./table.js").TableState} state
 */
export function tableTitle({ frame, role, own_seats }) {
  const who = {
    screen: "",
    host: ", as the host",
    seat: `, as ${frame.names[own_seats[0]]}`,
    onlooker: ", watching",
  };
  return capital(frame.game) + who[role];
}

/** @param {string} id */
async function link(id) {
  /** @type {import("./table.js").TableState | void} */
  const state = await api(`tables/${id}`).catch((error) => {
    // A game that this server cannot open for now, as when it is full, is not forgotten.
    if (error instanceof Refusal && error.status === 404) remember(id, false);
  });
  if (!state) return [];
  const { names, mover, verdict } = state.frame;
  return html(
    "a",
    { class: "button", href: `#/${state.role === "host" ? "invitations" : "table"}/${id}` },
    html("b", {}, tableTitle(state)),
    html("span", { class: "quiet" }, `${names.join(" · ")}. ${verdict ?? `${names[mover ?? 0]} to move.`}`),
  );
}

/** A link to each game that the server still has. */
export const openGames = async () => (await Promise.all(remembered().map(link))).flat();
