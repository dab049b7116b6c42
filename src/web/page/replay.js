// Stepping through a record.

import { backLink, readAddress, setQuery } from "./address.js";
import { capital, fill, html, rulesButton, setHeader } from "./dom.js";
import { onKeys } from "./input.js";
import { makeStage } from "./stage.js";

/** @typedef {{frame: import("./stage.js").Frame, move: import("./stage.js").Move | null, fouls: string[]}} Moment */

/**
 * @param {HTMLElement} screen
 * @param {{moments: Moment[], number: number | null, rules: string}} replay
 * @param {string} parent The address of the screen that this record belongs to.
 * @param {AbortSignal} left
 */
export async function showReplay(screen, { moments, number, rules }, parent, left) {
  const stage = await makeStage(moments[0].frame, () => {}, left);
  const last = moments.length - 1;
  let [at, timer] = [0, 0];

  const status = html("p", { class: "status", "aria-live": "polite" });
  const reason = html("p", { class: "notice", role: "status" });
  const notices = moments.flatMap(({ fouls }, step) =>
    fouls.map((foul) =>
      html(
        "p",
        { class: "foul notice", title: foul },
        html("button", { onclick: () => jump(step) }, `⚑ Step ${step}`),
        html("span", {}, foul),
      ),
    ),
  );
  const slider = html("input", {
    type: "range",
    min: 0,
    max: last,
    value: 0,
    "aria-label": "Move",
    oninput: ({ target }) => jump(target.valueAsNumber),
  });
  const marks = moments.map(
    ({ fouls }, step) =>
      fouls.length > 0 &&
      html("span", { class: "mark", title: fouls.join(" "), "--at": step / (last || 1) }, "⚑"),
  );
  const player = html(
    "button",
    { class: "primary", onclick: () => (timer ? stop() : play(at === last ? 0 : at + 1)) },
    "Play",
  );
  const lines = moments.map(({ frame, move, fouls }, step) =>
    html(
      "li",
      { onclick: () => jump(step) },
      ...(move ? stage.describe(move, frame) : ["The start"]),
      ...fouls.map((foul) => html("div", { class: "foul" }, `⚑ ${foul}`)),
    ),
  );
  const log = html("ol", { class: "log", tabindex: 0, "aria-label": "Moves" }, ...lines);

  /** @param {number} step */
  function draw(step) {
    lines[at].removeAttribute("aria-current");
    at = Math.max(0, Math.min(last, step));
    const { frame, move } = moments[at];
    setQuery(at > 0 ? { step: `${at}` } : {}, left);
    slider.valueAsNumber = at;
    lines[at].setAttribute("aria-current", "step");
    // The moves to come would spoil the game.
    lines.forEach((line, step) => (line.hidden = step > at));
    log.scrollTop = log.scrollHeight;
    fill(status, frame.verdict ?? `${at} of ${last}${move ? ` · ${lines[at].firstChild?.textContent}` : ""}`);
    status.classList.toggle("verdict", frame.verdict !== null);
    fill(reason, frame.reason);
    return stage.draw(frame);
  }

  function stop() {
    clearTimeout(timer);
    timer = 0;
    fill(player, "Play");
  }

  /** @param {number} step */
  function play(step) {
    const moving = draw(step);
    if (at === last) return stop();
    fill(player, "Pause");
    timer = window.setTimeout(() => play(at + 1), Math.max(700, moving));
  }

  /** @param {number} step */
  function jump(step) {
    stop();
    draw(step);
  }

  onKeys((key) => {
    const step = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[key];
    if (step !== undefined) jump(step);
    return step !== undefined;
  }, left);
  left.addEventListener("abort", stop);

  const transport = html(
    "div",
    { class: "row transport" },
    html("button", { "aria-label": "Previous move", onclick: () => jump(at - 1) }, "‹"),
    player,
    html("button", { "aria-label": "Next move", onclick: () => jump(at + 1) }, "›"),
    html("div", { class: "scrubber" }, slider, ...marks),
  );
  setHeader(
    `${capital(moments[0].frame.game)} replay${number === null ? "" : `: game ${number}`}`,
    backLink(parent, "Back"),
    rulesButton(rules),
  );
  fill(
    screen,
    html(
      "div",
      { class: "table" },
      html("div", {}, html("div", { class: "bar" }, transport, status), ...notices, stage.element),
      html(
        "aside",
        { class: "card" },
        reason,
        html("h2", {}, "Moves"),
        log,
        html("p", { class: "keys quiet" }, "Keys: ← and → step, and Home and End jump."),
      ),
    ),
  );
  draw(Math.trunc(Number(readAddress().query.get("step"))) || 0);
}
