// Playing a game.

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
import { makeStage } from "./stage.js";

/** @typedef {{frame: import("./stage.js").Frame, people: number[], log: string[], hints: boolean}} TableState */

/** How long a machine's move stays in sight before the next. */
const MOVE_DELAY_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 250 : 650;

/**
 * @typedef {object} Hint
 * @property {number[]} shares
 * @property {number[]} [scores]
 * @property {boolean} [plays_for_scores]
 * @property {number[]} [chances] An equilibrium's mix.
 * @property {{visits: number, mean: number | null, proven: boolean}[]} [search]
 * @property {string} [why_not] Why the game cannot be solved.
 */

/**
 * A label for each action: how often an equilibrium takes it, or else its worth, with a star on the best.
 * @param {Hint} hint
 */
function describe({ shares, scores, plays_for_scores, chances, search }) {
  if (chances) return chances.map(percent);
  if (search)
    return search.map(({ visits, mean, proven }) =>
      mean === null ? "not tried" : `${points(mean)} (${proven ? "proven" : visits})`,
    );
  const payoffs = scores && plays_for_scores ? scores : shares;
  const best = Math.max(...payoffs);
  return payoffs.map((payoff, index) => {
    const parts = [!plays_for_scores && percent(shares[index]), scores && `score ${points(scores[index])}`];
    const isBest = payoff > best - 1e-12 * Math.max(1, Math.abs(best));
    return parts.filter(Boolean).join(", ") + (isBest ? " ★" : "");
  });
}

/**
 * @param {HTMLElement} screen
 * @param {string} id
 * @param {AbortSignal} left
 */
export async function showTable(screen, id, left) {
  const table = `tables/${id}`;
  /** @type {TableState} */
  let state = await api(table);
  let [waiting, hinting] = [false, false];

  const stage = await makeStage(state.frame, (action) => move({ action }));
  const status = html("p", { class: "status", "aria-live": "polite" });
  const legend = html("p", { class: "quiet notice" });
  const controls = html("div", { class: "row controls" });
  const log = html("ol", { class: "log", tabindex: 0, "aria-label": "Moves, latest first" });
  const leave = html(
    "button",
    { onclick: () => fetch(`/api/${table}`, { method: "DELETE" }).finally(() => (location.hash = "#/")) },
    "Leave the game",
  );
  setTitle(capital(state.frame.game));
  fill(
    screen,
    html(
      "div",
      { class: "table" },
      html(
        "div",
        {},
        html("div", { class: "bar" }, status, stage.offersActions && controls),
        stage.element,
        !stage.offersActions && controls,
        legend,
      ),
      html("aside", { class: "card" }, html("h2", {}, "Moves"), log, leave),
    ),
  );

  /** @param {{action?: unknown}} choice With no action, the machine whose turn it is moves. */
  async function move(choice) {
    if (waiting || left.aborted) return;
    waiting = true;
    const moved = api(`${table}/moves`, { step: state.frame.step, ...choice });
    try {
      show(await moved);
    } catch (error) {
      // Another window may have moved. If so, catch up; if not, say what went wrong and stop.
      const fresh = await api(table).catch(() => state);
      waiting = false;
      if (fresh.frame.step !== state.frame.step) show(fresh);
      else if (!left.aborted) showError(error);
    }
  }

  /** @param {TableState} next */
  function show(next) {
    if (left.aborted) return;
    [state, waiting] = [next, false];
    const { frame, people } = state;
    const moving = stage.draw(frame);
    const isPerson = frame.mover !== null && people.includes(frame.mover);
    showError("");
    fill(legend);
    fill(
      status,
      frame.verdict ?? `${frame.names[frame.mover ?? 0]} ${isPerson ? "to move" : "is thinking…"}`,
    );
    status.classList.toggle("verdict", frame.verdict !== null);
    fill(log, ...state.log.map((line) => html("li", {}, line)).reverse());
    offer(isPerson, []);
    if (document.activeElement === document.body) {
      /** @type {HTMLElement | null} */ (screen.querySelector("[data-first]"))?.focus({
        preventScroll: true,
      });
    }
    if (isPerson && hinting && frame.seat !== null) hint();
    if (frame.mover !== null && !isPerson)
      pause(Math.max(MOVE_DELAY_MS, moving)).then(() => (state === next ? move({}) : undefined));
  }

  /**
   * @param {boolean} isPerson
   * @param {string[]} hints What the solver says of each action, if it was asked.
   */
  function offer(isPerson, hints) {
    const { frame } = state;
    const actions = (stage.offersActions ? [] : frame.actions).map(({ text, action }, index) =>
      html(
        "button",
        {
          class: "primary action",
          "data-key": text,
          "data-first": index === 0,
          onclick: () => move({ action }),
        },
        capital(text),
        index in hints && html("small", {}, hints[index]),
      ),
    );
    const uncover = () => api(`${table}?uncover=true`).then(show, showError);
    function toggleHints() {
      hinting = !hinting;
      showHints([]);
      if (hinting) hint();
    }
    keepingFocus(controls, () =>
      fill(
        controls,
        ...actions,
        isPerson &&
          frame.seat === null &&
          html(
            "button",
            { class: "primary", "data-first": true, onclick: uncover },
            `Show ${frame.names[frame.mover ?? 0]}’s hand`,
          ),
        isPerson &&
          state.hints &&
          stage.showsHints &&
          frame.seat !== null &&
          html(
            "button",
            { "data-key": "hints", onclick: toggleHints },
            hinting ? "Hide the chances" : "Show the chances",
          ),
        frame.verdict && html("a", { class: "button primary", href: "#/", "data-first": true }, "New game"),
        frame.verdict && html("a", { class: "button", href: `#/review/${id}` }, "Replay"),
        frame.verdict &&
          html(
            "a",
            { class: "button", href: `/api/${table}/record`, download: `${frame.game}.json` },
            "Download the record",
          ),
      ),
    );
  }

  async function hint() {
    const asked = state;
    /** @type {Hint} */
    const answer = await api(`${table}/hint`).catch((error) => ({ shares: [], why_not: error.message }));
    const why_not = !answer.search && answer.why_not;
    if (asked !== state || !hinting) return;
    if (why_not) showError(`There are no exact chances: ${why_not}.`);
    hinting = !why_not;
    showHints(
      describe(answer),
      (answer.chances && "Best play picks at random, with these chances.") ??
        (answer.search && "Estimates from search: your mean result, and in brackets the playouts behind it."),
    );
  }

  /**
   * @param {string[]} hints
   * @param {string} [meaning] What the figures are, if not each action's worth.
   */
  function showHints(hints, meaning) {
    fill(legend, meaning);
    stage.showHints(state.frame, hints);
    offer(true, hints);
  }

  show(state);
}
