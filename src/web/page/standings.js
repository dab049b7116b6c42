// A tournament's standings, kept up to date, and each player's games.

import {
  api,
  capital,
  showError,
  fill,
  html,
  keepingFocus,
  pause,
  percent,
  points,
  setTitle,
} from "./dom.js";

/**
 * @typedef {object} Row
 * @property {number} rank
 * @property {string} name
 * @property {number} games
 * @property {number} share
 * @property {[number, number]} ci95
 * @property {number} [score]
 * @property {[number, number]} [score_ci95]
 * @property {number} rating
 * @property {[number, number]} rating_ci95
 * @property {number} fouls
 * @property {Record<string, number>} fouls_by_kind
 * @property {{wins: number, ties: number, losses: number}[]} head_to_head
 */

/**
 * @param {number | undefined} score
 * @param {[number, number] | undefined} interval
 */
function scoreCell(score, interval) {
  if (score === undefined) return html("td");
  const margin = interval && html("small", { class: "quiet" }, ` ± ${points(interval[1] - score)}`);
  return html("td", { title: "The mean, with its 95% interval" }, points(score), margin ?? "");
}

/**
 * @param {Row[]} players
 * @param {string} file
 */
function ranking(players, file) {
  const widest = Math.max(...players.map((row) => row.ci95[1]));
  const hasScores = players.some((row) => row.score !== undefined);
  const headings = [
    "#",
    "Player",
    ...(hasScores ? ["Score"] : []),
    "Share",
    "95% interval",
    "Rating",
    "Games",
    "Fouls",
  ];
  const rows = players.map(
    ({
      rank,
      name,
      games,
      share,
      ci95: [low, high],
      score,
      score_ci95,
      rating,
      rating_ci95,
      fouls,
      fouls_by_kind,
    }) => {
      const kinds = Object.entries(fouls_by_kind)
        .map(([kind, count]) => `${count} ${kind}`)
        .join(", ");
      const bar = html("span", {
        class: "interval",
        "--low": low / widest,
        "--high": high / widest,
        "--share": share / widest,
      });
      const link = html(
        "a",
        { href: `#/standings/${file}/${encodeURIComponent(name)}`, "data-key": name, title: name },
        name,
      );
      return html(
        "tr",
        {},
        html("td", {}, rank),
        html("th", { scope: "row" }, link),
        hasScores && scoreCell(score, score_ci95),
        html("td", { class: "share" }, percent(share)),
        html(
          "td",
          { class: "spread" },
          html("div", {}, bar, html("small", {}, `${(100 * low).toFixed(0)}–${(100 * high).toFixed(0)}`)),
        ),
        html("td", { title: `95% interval: ${rating_ci95.join(" to ")}` }, rating.toFixed(0)),
        html("td", {}, games),
        html("td", { class: fouls ? "foul" : "quiet", title: kinds }, fouls),
      );
    },
  );
  return html(
    "table",
    { class: "ranking" },
    html("thead", {}, html("tr", {}, ...headings.map((text) => html("th", { scope: "col" }, text)))),
    html("tbody", {}, ...rows),
  );
}

/** @param {Row[]} players */
function grid(players) {
  const rows = players.map(({ name, head_to_head }, index) => {
    const cells = head_to_head.map(({ wins, ties, losses }, other) => {
      const score = (wins + ties / 2) / (wins + ties + losses);
      if (Number.isNaN(score)) return html("td", { class: "quiet" }, "·");
      const title = `${name} against ${players[other].name}: ${wins} ahead, ${ties} level, ${losses} behind`;
      return html(
        "td",
        { class: score >= 0.5 ? "ahead" : "behind", title, "--lead": Math.abs(2 * score - 1) },
        (100 * score).toFixed(0),
      );
    });
    return html("tr", {}, html("th", { scope: "row", title: name }, `${index + 1} ${name}`), ...cells);
  });
  const ranks = players.map(({ name }, index) => html("th", { scope: "col", title: name }, index + 1));
  return html(
    "table",
    { class: "grid" },
    html("thead", {}, html("tr", {}, html("td"), ...ranks)),
    html("tbody", {}, ...rows),
  );
}

/**
 * @param {HTMLElement} screen
 * @param {string} file
 * @param {string} player
 */
async function showGames(screen, file, player) {
  const list = html("ol", { class: "fixtures" });
  const more = html("button", { onclick: () => load().catch(showError) }, "More games");
  async function load() {
    /** @type {{more: boolean, games: {number: number, names: string[], shares: number[], scores?: number[], fouls: {seat: number, kind: string}[]}[]}} */
    const page = await api(
      `files/${file}/games?player=${encodeURIComponent(player)}&skip=${list.children.length}`,
    );
    for (const { number, names, shares, scores, fouls } of page.games) {
      const seat = names.indexOf(player);
      const foul = fouls.find((foul) => foul.seat === seat);
      const result = foul
        ? `⚑ ${foul.kind}`
        : ({ 0: "Lost", 1: "Won" }[shares[seat]] ?? percent(shares[seat]));
      const outcome = html(
        "strong",
        { class: foul ? "foul" : shares[seat] ? "won" : "quiet" },
        result,
        scores ? `, score ${points(scores[seat])}` : "",
      );
      const link = html(
        "a",
        { href: `#/record/${file}/${number}` },
        html("span", {}, `Game ${number}`),
        outcome,
        html("span", {}, names.join(" · ")),
      );
      list.append(html("li", {}, link));
    }
    more.hidden = !page.more;
  }
  setTitle(`The games of ${player}`);
  await load();
  fill(
    screen,
    html("div", { class: "card" }, html("a", { href: `#/standings/${file}` }, "‹ Standings"), list, more),
  );
}

/**
 * @param {HTMLElement} screen
 * @param {string} file
 * @param {string | undefined} player
 * @param {AbortSignal} left
 */
export async function showStandings(screen, file, player, left) {
  if (player) return showGames(screen, file, player);
  const [table, meetings] = [html("div", { class: "scroll" }), html("div", { class: "scroll", tabindex: 0 })];
  const progress = html("progress", { "aria-label": "Games played" });
  const note = html(
    "p",
    { class: "quiet" },
    "How often, in percent, the row finished ahead of the column. A tie counts half.",
  );
  const board = html(
    "div",
    { class: "standings", hidden: true },
    html("section", { class: "card" }, table),
    html("section", { class: "card" }, html("h2", {}, "Head to head"), meetings, note),
  );
  fill(screen, progress, board);
  setTitle("Waiting for the tournament to begin");

  for (let shown = ""; !left.aborted; await pause(1000)) {
    /** @type {{game: string, games: number, scheduled: number, players: Row[]} | Error | null} */
    const standings = await api(`files/${file}/standings`).catch((error) => error);
    if (left.aborted) return;
    showError(standings instanceof Error ? standings : "");
    if (!standings || standings instanceof Error || JSON.stringify(standings) === shown) continue;
    shown = JSON.stringify(standings);
    const { game, games, scheduled, players } = standings;
    setTitle(`${capital(game)}: ${games.toLocaleString("en")} of ${scheduled.toLocaleString("en")} games`);
    Object.assign(progress, { max: scheduled, value: games });
    board.hidden = false;
    board.style.setProperty("--players", `${players.length}`);
    keepingFocus(table, () => fill(table, ranking(players, file)));
    fill(meetings, grid(players));
  }
}
