// Stepping through a record.

import { capital, fill, html, setTitle } from "./dom.js";
import { makeStage } from "./stage.js";

/** @typedef {{frame: import("./stage.js").Frame, line: string | null, fouls: string[]}} Moment */

/**
 * @param {HTMLElement} screen
 * @param {{moments: Moment[]}} replay
 * @param {AbortSignal} left
 */
export async function showReplay(screen, { moments }, left) {
  const stage = await makeStage(moments[0].frame, () => {});
  const last = moments.length - 1;
  let [at, timer] = [0, 0];

  const status = html("p", { class: "status", "aria-live": "polite" });
  const notice = html("p", { class: "foul notice", role: "status" });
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
  const lines = moments.map(({ line, fouls }, step) =>
    html(
      "li",
      { onclick: () => jump(step) },
      line ?? "The start",
      ...fouls.map((foul) => html("div", { class: "foul" }, `⚑ ${foul}`)),
    ),
  );
  const log = html("ol", { class: "log", tabindex: 0, "aria-label": "Moves" }, ...lines);

  /** @param {number} step */
  function draw(step) {
    lines[at].removeAttribute("aria-current");
    at = Math.max(0, Math.min(last, step));
    const { frame, line, fouls } = moments[at];
    slider.valueAsNumber = at;
    lines[at].setAttribute("aria-current", "step");
    log.scrollTop = lines[at].offsetTop - log.clientHeight / 2;
    fill(status, frame.verdict ?? `${at} of ${last}${line ? ` · ${line}` : ""}`);
    status.classList.toggle("verdict", frame.verdict !== null);
    fill(notice, ...fouls.map((foul) => `⚑ ${foul} `));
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

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const step = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key];
    if (step === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    jump(step);
  }
  addEventListener("keydown", onKey, { signal: left });
  left.addEventListener("abort", stop);

  const transport = html(
    "div",
    { class: "row transport" },
    html("button", { "aria-label": "Previous move", onclick: () => jump(at - 1) }, "‹"),
    player,
    html("button", { "aria-label": "Next move", onclick: () => jump(at + 1) }, "›"),
    html("div", { class: "scrubber" }, slider, ...marks),
  );
  setTitle(`${capital(moments[0].frame.game)} replay`);
  fill(
    screen,
    html(
      "div",
      { class: "table" },
      html("div", {}, html("div", { class: "bar" }, transport, status), stage.element, notice),
      html("aside", { class: "card" }, html("h2", {}, "Moves"), log),
    ),
  );
  draw(0);
}
