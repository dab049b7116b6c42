// A tournament's standings, kept up to date, with the figures of the `standings` command.

import { restorePlace } from "./address.js";
import { isExported, persist, Refusal } from "./api.js";
import { capital, fill, html, keepingFocus, pause, setHeader, showError } from "./dom.js";
import { count, fixed, percent } from "./figures.js";
import { clickFinished } from "./input.js";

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
 * @property {Record<string, number>} fouls_by_kind
 * @property {number} [mean_time_ms]
 * @property {number} [longest_time_ms]
 * @property {{wins: number, ties: number, losses: number}[]} head_to_head Empty in a large tournament.
 * @property {{games: number, mean: number | null}[]} [pairings] Only if all the seats are partners.
 * @property {string} [problem]
 */

/**
 * @typedef {object} Standings
 * @property {string} game
 * @property {number} games
 * @property {number} scheduled
 * @property {number | null} opening
 * @property {number} [drawn]
 * @property {boolean} exact
 * @property {boolean} rivals
 * @property {boolean} plays_for_scores
 * @property {number[]} missing_shards
 * @property {string[]} [replaced]
 * @property {Row[]} players
 */

const POLL_MS = 1000;
/** The type's least size and its greatest, in pixels. */
const [SMALLEST, LARGEST] = [12, 40];

/** @param {string} text */
const aside = (text) => html("small", { class: "quiet" }, ` ${text}`);

/** @param {Row} row */
const times = ({ mean_time_ms: mean, longest_time_ms: longest = 0 }) =>
  mean === undefined ? [] : [`${fixed(mean, 1)}\u00a0ms`, aside(`at\u00a0most\u00a0${fixed(longest, 0)}`)];

/**
 * @param {Row} row
 * @param {Row[]} players
 */
const meetings = ({ name, head_to_head }, players) =>
  head_to_head.map(({ wins, ties, losses }, other) => {
    const lead = (100 * wins + 50 * ties) / (wins + ties + losses);
    if (Number.isNaN(lead)) return html("td", { class: "meeting quiet" }, "·");
    const title = `${name} against ${players[other].name}: ${wins} ahead, ${ties} level, ${losses} behind`;
    return html(
      "td",
      { class: `meeting ${lead >= 50 ? "ahead" : "behind"}`, title, "--lead": Math.abs(lead / 50 - 1) },
      fixed(lead, 0),
    );
  });

/**
 * @param {Row} row
 * @param {Standings} standings
 */
const pairings = ({ name, pairings = [] }, { players, plays_for_scores }) =>
  pairings.map(({ games, mean }, other) => {
    if (mean === null) return html("td", { class: "meeting quiet" }, "·");
    const title = `${name} with ${players[other].name}: ${count(games)} ${games === 1 ? "game" : "games"}`;
    return html("td", { class: "meeting pairing", title }, fixed(mean, plays_for_scores ? 2 : 3));
  });

/**
 * @param {Standings} standings
 * @param {string} file
 */
function ranking(standings, file) {
  const { players, exact, rivals, plays_for_scores } = standings;
  const hasShares = rivals || !plays_for_scores;
  const widest = Math.max(...players.map((row) => (row.problem ? 0 : row.ci95[1])));
  const hasScores = players.some((row) => row.score !== undefined);
  const hasTimes = players.some((row) => row.mean_time_ms !== undefined);
  const rows = players.map((row) => {
    const { rank, name, games, share, ci95, score, score_ci95, rating, rating_ci95, fouls_by_kind } = row;
    if (row.problem) {
      const why = html("td", { class: "quiet", colspan: 4 }, row.problem);
      return html("tr", {}, html("td", {}, rank), html("th", { scope: "row" }, name), why);
    }
    const fouls = Object.entries(fouls_by_kind).map(([kind, games]) => `${games}\u00a0${kind}`);
    const bar = html("span", {
      class: "interval",
      "--low": ci95[0] / widest,
      "--high": ci95[1] / widest,
      "--share": share / widest,
    });
    const link = html(
      "a",
      { href: `#/standings/${file}/${encodeURIComponent(name)}`, "data-key": name },
      name,
    );
    const scoreInterval = !exact && score_ci95 && aside(score_ci95.map((end) => fixed(end, 4)).join(" to "));
    return html(
      "tr",
      {},
      html("td", {}, rank),
      html("th", { scope: "row" }, link),
      hasScores && html("td", { class: "score" }, score !== undefined && fixed(score, 4), scoreInterval),
      hasShares && html("td", { class: "share" }, percent(share)),
      hasShares &&
        !exact &&
        html(
          "td",
          { class: "spread" },
          html("div", {}, bar, aside(ci95.map(percent).join("–").replace("%", ""))),
        ),
      html(
        "td",
        { class: "rating" },
        fixed(rating, 0),
        !exact && aside(`±${fixed(rating_ci95[1] - rating, 0)}`),
      ),
      html("td", { class: "played" }, games),
      hasTimes && html("td", { class: "played" }, ...times(row)),
      html("td", { class: `fouls ${fouls.length > 0 ? "foul" : "quiet"}` }, fouls.join(", ") || "0"),
      ...(rivals ? meetings(row, players) : pairings(row, standings)),
    );
  });
  const headings = [
    "#",
    "Player",
    ...(hasScores ? ["Score"] : []),
    ...(hasShares ? ["Share"] : []),
    ...(hasShares && !exact ? ["95% interval"] : []),
    "Rating",
    "Games",
    ...(hasTimes ? ["A move"] : []),
    "Fouls",
  ];
  const others = (rivals ? players[0].head_to_head : (players[0].pairings ?? [])).map((_, index) =>
    html(
      "th",
      { scope: "col", class: "meeting", title: players[index].name },
      `${rivals ? "v" : "+"}${index + 1}`,
    ),
  );
  return html(
    "table",
    { class: "ranking" },
    html(
      "thead",
      {},
      html("tr", {}, ...headings.map((text) => html("th", { scope: "col" }, text)), ...others),
    ),
    html("tbody", {}, ...rows),
  );
}

/** @param {Standings} standings */
function notes({ missing_shards, replaced, players, opening, drawn, exact, rivals, plays_for_scores }) {
  const shard =
    missing_shards.findIndex((missing, index) => missing !== index + 1) + 1 || missing_shards.length + 1;
  return [
    missing_shards.length > 0 &&
      html(
        "b",
        {},
        `This file is shard ${shard} of ${missing_shards.length + 1}, so it will only have that part of the games. The standings command reads all the shards together. `,
      ),
    opening ? `Each game has a random opening of ${opening} ${opening === 1 ? "action" : "actions"}. ` : "",
    drawn !== undefined && `Games that were declared a draw for their length: ${count(drawn)}. `,
    replaced && `These were mended, and their earlier games do not count: ${replaced.join("; ")}. `,
    exact && "These games use no chance, so these results are exact. ",
    (rivals || !plays_for_scores) &&
      "Share: the part of its games that the player won, with a shared win split. ",
    players[0].head_to_head.length === 0
      ? "For the results of each pair of players, use the standings command."
      : rivals
        ? "Under v1, v2 and so on: how often, in percent, the player did better than the one in that row. A tie, such as two losses, counts half."
        : players[0].pairings &&
          `Under +1, +2 and so on: the mean ${plays_for_scores ? "score" : "share"} with the player in that row as a partner.`,
  ];
}

/**
 * Gives the table the largest type with which the whole page is in view, for a projector.
 * @param {HTMLElement} table
 * @param {number} players
 */
function fit(table, players) {
  const { documentElement: page } = document;
  let size = Math.max(SMALLEST, Math.min(LARGEST, Math.floor(innerHeight / (1.4 * players))));
  const isCut = () => table.scrollWidth > table.clientWidth;
  do {
    table.style.fontSize = `${size}px`;
    table.classList.toggle("cut", isCut());
  } while ((isCut() || page.scrollHeight > innerHeight) && --size >= SMALLEST);
}

/**
 * @param {HTMLElement} screen
 * @param {string} file
 * @param {AbortSignal} left
 */
export async function showStandings(screen, file, left) {
  const [table, note] = [html("div", { class: "scroll", tabindex: 0 }), html("p", { class: "quiet" })];
  const progress = html("progress", { "aria-label": "Games played" });
  const board = html("section", { class: "card standings", hidden: true }, table, note);
  const refit = () => fit(table, table.querySelectorAll("tr").length);
  addEventListener("resize", refit, { signal: left });

  for (let shown = ""; !left.aborted; await pause(POLL_MS)) {
    /** @type {Standings | Error | null} */
    const standings = await persist(`files/${file}/standings?brief=true`, left).catch((error) => {
      // A damaged journal may be mended, but a file that the server lacks will not come.
      if (error instanceof Refusal && error.status === 404 && shown === "") throw error;
      return error;
    });
    await clickFinished();
    if (left.aborted) return;
    showError(standings instanceof Error ? standings : "");
    if (standings instanceof Error || JSON.stringify(standings) === shown) continue;
    const isFirst = shown === "";
    if (isFirst) fill(screen, progress, board);
    shown = JSON.stringify(standings);
    board.hidden = !standings?.players.length;
    if (!standings?.players.length) {
      setHeader("Waiting for the tournament to begin");
      continue;
    }
    const { game, games, scheduled } = standings;
    setHeader(`${capital(game)}: ${count(games)} of ${count(scheduled)} games`);
    Object.assign(progress, { max: scheduled, value: games });
    keepingFocus(table, () => fill(table, ranking(standings, file)));
    fill(note, ...notes(standings));
    refit();
    if (isFirst) restorePlace();
    if (isExported) return;
  }
}
