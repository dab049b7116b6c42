// The address says which screen is shown, so a reload or a link comes back to it.

import { readAddress } from "./address.js";
import { api } from "./api.js";
import { byId, fill, html, setHeader, showError } from "./dom.js";
import { showGames } from "./games.js";
import { showHome } from "./home.js";
import { showInvitations } from "./invitations.js";
import { showReplay } from "./replay.js";
import { showReport } from "./report.js";
import { showStandings } from "./standings.js";
import { showTable } from "./table.js";

let navigation = new AbortController();

/**
 * @param {HTMLElement} screen
 * @param {AbortSignal} left Fires when the reader goes elsewhere.
 */
async function show(screen, left) {
  const [place, part = "", detail] = readAddress().path;
  const id = encodeURIComponent(part);
  const get = (/** @type {string} */ path) => api(path, { signal: left });
  const upload = (/** @type {object} */ body) => api("replay", { body, signal: left });
  const isNumber = (/** @type {string} */ text) => /^\d{1,15}$/.test(text);
  const uploaded = place === "upload" && history.state?.record;

  if (place === "table") return showTable(screen, id, left);
  if (place === "invitations") return showInvitations(screen, id, left);
  if (place === "report") return showReport(screen, part, left);
  if (place === "standings" && isNumber(id))
    return detail ? showGames(screen, id, detail, left) : showStandings(screen, id, left);
  if (place === "record" && isNumber(id) && isNumber(detail ?? "1"))
    return showReplay(
      screen,
      await get(`files/${id}/replay?game=${detail ?? 1}`),
      detail ? `#/standings/${id}` : "#/",
      left,
    );
  if (place === "review")
    return showReplay(screen, await upload(await get(`tables/${id}/record`)), `#/table/${id}`, left);
  if (uploaded) return showReplay(screen, await upload(new Blob([uploaded])), "#/", left);
  if (place === "" || place === "upload") return showHome(screen, left);
  throw new Error("There is nothing at this address.");
}

function route() {
  navigation.abort();
  const current = (navigation = new AbortController());
  const screen = html("div", {}, html("p", { class: "quiet loading", "aria-busy": "true" }, "Loading…"));
  fill(byId("screen"), screen);
  showError("");
  setHeader("");
  show(screen, current.signal).catch((error) => {
    if (current.signal.aborted) return;
    current.abort();
    showError(error);
    setHeader("");
    fill(screen, html("a", { href: "#/", class: "button" }, "Back to the games"));
  });
}

addEventListener("hashchange", ({ oldURL }) => {
  // Each entry of the history keeps the screen that led to it, for a link that goes back there.
  if (history.state === null) history.replaceState({ from: new URL(oldURL).hash }, "");
  route();
});
route();
