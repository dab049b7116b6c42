// The address says which screen is shown, so a reload or a link comes back to it.

import { api, showError, fill, html, setTitle } from "./dom.js";
import { showHome } from "./home.js";
import { showReplay } from "./replay.js";
import { showStandings } from "./standings.js";
import { showTable } from "./table.js";

const main = /** @type {HTMLElement} */ (document.getElementById("screen"));
let navigation = new AbortController();

/**
 * @param {HTMLElement} screen
 * @param {AbortSignal} left Fires when the reader goes elsewhere.
 */
async function show(screen, left) {
  const [place, id, detail] = location.hash.slice(2).split("/").map(decodeURIComponent);
  const safeId = encodeURIComponent(id);
  if (place === "table") return showTable(screen, safeId, left);
  if (place === "standings") return showStandings(screen, safeId, detail, left);
  if (place === "record")
    return showReplay(screen, await api(`files/${safeId}/replay?game=${Number(detail ?? 1)}`), left);
  if (place === "review")
    return showReplay(screen, await api("replay", await api(`tables/${safeId}/record`)), left);
  const upload = place === "upload" && sessionStorage.getItem("upload");
  if (upload) return showReplay(screen, await api("replay", new Blob([upload])), left);
  return showHome(screen);
}

function route() {
  navigation.abort();
  const { signal } = (navigation = new AbortController());
  const screen = html("div");
  fill(main, screen);
  showError("");
  setTitle("");
  show(screen, signal).catch((error) => {
    if (signal.aborted) return;
    showError(error);
    fill(screen, html("a", { href: "#/", class: "button" }, "Back to the games"));
  });
}

addEventListener("hashchange", route);
route();
