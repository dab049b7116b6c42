// One player's games in a tournament.

import { backLink, keepInHistory, readAddress, restorePlace } from "./address.js";
import { api, isExported } from "./api.js";
import { fill, html, setHeader } from "./dom.js";
import { percent, points } from "./figures.js";
import { once } from "./input.js";

/** @typedef {{id: number, number: number, names: string[], shares: number[] | null, scores?: number[], fouls: {seat: number, kind: string}[]}} Game */

/**
 * @param {Game} game
 * @param {string} file
 * @param {string} player
 */
function entry({ id, number, names, shares, scores, fouls }, file, player) {
  const seat = names.indexOf(player);
  const foul = fouls.find((foul) => names[foul.seat] === player);
  // A game for scores without rivals has no winner, and so no shares.
  const share = shares && ({ 0: "Lost", 1: "Won" }[shares[seat]] ?? percent(shares[seat]));
  const result = [foul ? `⚑ ${foul.kind}` : share, scores && `score ${points(scores[seat])}`];
  const kind = foul ? "foul" : shares?.[seat] ? "won" : "quiet";
  const outcome = html("strong", { class: kind }, result.filter(Boolean).join(", "));
  const [label, players] = [html("span", {}, `Game ${number}`), html("span", {}, names.join(" · "))];
  return html("li", {}, html("a", { href: `#/record/${file}/${id}` }, label, outcome, players));
}

/**
 * @param {HTMLElement} screen
 * @param {string} file
 * @param {string} player
 * @param {AbortSignal} left
 */
export async function showGames(screen, file, player, left) {
  const [name, onlyFouls] = [encodeURIComponent(player), readAddress().query.has("fouls")];
  /** @type {HTMLOListElement} */
  const list = html("ol", {
    class: "fixtures",
    onclick: () => keepInHistory({ shown: list.children.length }),
  });
  const more = html("button", { onclick: once(load) }, "More games");
  async function load() {
    /** @type {{more: boolean, games: Game[]}} */
    const page = await api(
      `files/${file}/games?player=${name}&fouls=${onlyFouls}&skip=${list.children.length}`,
      { signal: left },
    );
    list.append(...page.games.map((game) => entry(game, file, player)));
    more.hidden = !page.more;
  }

  const { shown = 0 } = history.state ?? {};
  do await load();
  while (list.children.length < shown && !more.hidden);
  const toggle = () => location.replace(`#/standings/${file}/${name}${onlyFouls ? "" : "?fouls"}`);
  setHeader(`The games of ${player}`, backLink(`#/standings/${file}`, "Standings"));
  fill(
    screen,
    html(
      "div",
      { class: "card" },
      html(
        "label",
        {},
        html("input", { type: "checkbox", checked: onlyFouls, onchange: toggle }),
        " Only those in which it fouled",
      ),
      isExported &&
        html("p", { class: "quiet" }, "These are the games that were published, which may not be all."),
      list,
      list.children.length === 0 && html("p", { class: "quiet" }, "There are none."),
      more,
    ),
  );
  restorePlace();
}
