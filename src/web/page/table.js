// Playing a game, or watching it.

import { api, persist, Refusal } from "./api.js";
import { company, WHEREABOUTS } from "./company.js";
import {
  fill,
  html,
  keepingFocus,
  pause,
  rulesButton,
  setHeader,
  showDialog,
  showError,
  tabVisible,
} from "./dom.js";
import { hintLabels, hintLegend } from "./hints.js";
import { clickFinished, once, onKeys, spendGesture } from "./input.js";
import { remember, tableTitle } from "./open-games.js";
import { makeStage } from "./stage.js";

/**
 * @typedef {object} TableState
 * @property {import("./stage.js").Frame} frame
 * @property {number} revision
 * @property {"screen" | "host" | "seat" | "onlooker"} role
 * @property {number[]} people
 * @property {number[]} own_seats The seats that are played from this browser.
 * @property {import("./company.js").Guest[]} guests The people of a game by invitation.
 * @property {number[]} left The seats that a random player has taken over.
 * @property {{seat: number, kind: string, reason: string}[]} fouls
 * @property {object[]} undos
 * @property {{to: number, seat: number} | null} undo This browser's last move.
 * @property {{to: number, seat: number, awaited: number[], refused_by: number | null} | null} proposal An undo that was asked for.
 * @property {import("./stage.js").Move[]} moves
 * @property {boolean} hints
 * @property {string} rules
 * @property {string | null} failure Why a machine could not move, or the game could not be saved.
 * @property {string | null} rematch This browser's id at the next table, once somebody has opened it.
 * @property {{id: string, seat: number | null}[]} [invitations]
 */

/** At one screen, how long a machine's move stays in sight before the next. */
const MOVE_DELAY_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 250 : 650;

/** A move that takes longer than this to send is shown to be on its way. */
const STALL_MS = 300;

/** @param {TableState} state */
const isOwnMove = ({ frame: { mover }, own_seats, left }) =>
  mover !== null && own_seats.includes(mover) && !left.includes(mover);

/** @param {TableState} state */
const isMachineMove = ({ frame: { mover }, people, left }) =>
  mover !== null && (!people.includes(mover) || left.includes(mover));

/** The undo that waits for consent. @param {TableState} state */
const openProposal = ({ proposal }) => (proposal?.refused_by === null ? proposal : null);

/** It differs for each position that a game has been in. @param {TableState} state */
const momentOf = ({ frame, undos, left }) => `${frame.step} ${undos.length} ${left.length}`;

/** @param {TableState} state */
function describeTurn(state) {
  const [{ mover, names, verdict }, proposal] = [state.frame, openProposal(state)];
  if (proposal)
    return state.own_seats.includes(proposal.seat)
      ? "You ask to undo"
      : `${names[proposal.seat]} asks to undo`;
  if (mover === null) return verdict;
  if (isMachineMove(state)) return `${names[mover]} is thinking…`;
  if (state.role === "seat" && isOwnMove(state)) return "Your move";
  const { is = "here" } = state.guests.find(({ seat }) => seat === mover) ?? {};
  return `${names[mover]} ${is === "here" ? "to move" : WHEREABOUTS[is]}`;
}

/** @param {TableState} state */
function describeStatus(state) {
  const { refused_by = null, seat = -1 } = state.proposal ?? {};
  const isRefused = refused_by !== null && state.own_seats.includes(seat);
  return (isRefused ? `${state.frame.names[refused_by]} refused. ` : "") + describeTurn(state);
}

/**
 * Why the game ended or, until then, why anybody at this browser is out.
 * @param {TableState} state
 */
function explain({ frame: { verdict, reason, out, names }, own_seats }) {
  if (verdict !== null) return reason;
  const who = (/** @type {number} */ seat) => (own_seats.length === 1 ? "You are" : `${names[seat]} is`);
  return own_seats.flatMap((seat) => (out[seat] ? `${who(seat)} out: ${out[seat]}.` : [])).join(" ");
}

/**
 * @param {HTMLElement} screen
 * @param {string} id
 * @param {AbortSignal} left
 */
export async function showTable(screen, id, left) {
  const table = `tables/${id}`;
  /** @type {TableState} */
  let state = await persist(table, left);
  /** While a hand is shown at a shared screen, the state without it. @type {TableState | null} */
  let covered = null;
  let [isMoving, wantsHints, isEnding] = [false, false, false];
  remember(id, true);

  /** The id of a rematch that turned out to have been ended. @type {string | null} */
  let endedRematch = null;
  const stage = await makeStage(state.frame, act, left);
  const status = html("p", { class: "status", "aria-live": "polite" });
  const [tools, ending] = [html("div", { class: "row" }), html("div", { class: "row ending" })];
  const people = html("ul", { class: "company", "aria-live": "polite" });
  const [notice, legend] = [
    html("p", { class: "notice", role: "status" }),
    html("p", { class: "quiet legend", role: "status" }),
  ];
  const log = html("ol", { class: "log", tabindex: 0, "aria-label": "Moves, latest first" });
  setHeader(
    tableTitle(state),
    state.invitations && html("a", { class: "button", href: `#/invitations/${id}` }, "Links"),
    rulesButton(state.rules),
    html("button", { onclick: leave }, "Leave the game"),
  );
  fill(
    screen,
    html(
      "div",
      { class: "table" },
      html("div", {}, html("div", { class: "bar" }, status, tools), stage.element, legend),
      // Whatever comes and goes is beside the stage or under it, so that nothing there moves.
      html("aside", { class: "card" }, notice, ending, people, html("h2", {}, "Moves"), log),
    ),
  );
  onKeys(
    (key) => key === "h" && tools.querySelector("[data-key=cover]")?.dispatchEvent(new MouseEvent("click")),
    left,
  );

  // A click leaves the keyboard where it was, so that Enter still makes the move.
  addEventListener(
    "mousedown",
    (event) => event.target instanceof Element && event.target.closest("button") && event.preventDefault(),
    { signal: left },
  );

  /** @param {unknown} error */
  function report(error) {
    // A conflict means that the game has moved on, which `follow` is about to show.
    if (!left.aborted && !(error instanceof Refusal && error.status === 409)) showError(error);
  }

  /** @param {unknown} action */
  async function act(action) {
    if (isMoving) return;
    spendGesture();
    const asked = momentOf(state);
    const sign = setTimeout(() => asked === momentOf(state) && showSending(true), STALL_MS);
    await move({ action });
    clearTimeout(sign);
    if (asked === momentOf(state)) showSending(false);
  }

  /** @param {boolean} isSending */
  function showSending(isSending) {
    stage.element.inert = isSending;
    fill(
      status,
      isSending ? html("span", { "aria-busy": "true" }, "Sending the move…") : describeStatus(state),
    );
  }

  /** @param {{action?: unknown}} choice With no action, the machine whose turn it is moves. */
  async function move(choice) {
    if (isMoving) return;
    const asked = momentOf(state);
    isMoving = true;
    const moved = persist(`${table}/moves`, left, { body: { step: state.frame.step, ...choice } });
    await moved.then(update, report);
    if (asked === momentOf(state)) isMoving = false;
  }

  /** Shows each change as the server makes it. */
  async function follow() {
    for (;;) {
      await tabVisible();
      /** @type {TableState | null} */
      const next = await persist(`${table}?after=${state.revision}`, left);
      await clickFinished();
      if (next) update(next);
    }
  }

  /** @param {TableState} next */
  function update(next) {
    if (next.revision <= state.revision || left.aborted) return;
    // A tile that has been picked, or a hand that is uncovered, outlasts news of the other people.
    if (momentOf(next) === momentOf(state)) {
      covered &&= next;
      state = { ...next, frame: state.frame, moves: state.moves };
      if (next.failure) showError(next.failure);
      return drawSurroundings();
    }
    [isMoving, covered, stage.element.inert] = [false, null, false];
    show(next);
  }

  /** @param {TableState} next */
  function show(next) {
    const { frame, role } = (state = next);
    const moving = stage.draw(frame);
    drawSurroundings();
    showError(state.failure ?? "");
    fill(legend);
    fill(log, ...state.moves.map((move) => html("li", {}, ...stage.describe(move, frame))).reverse());
    if (document.activeElement === document.body || covered) stage.focus(frame);

    if (wantsHints) loadHints();
    if (role === "screen" && isMachineMove(state))
      pause(Math.max(MOVE_DELAY_MS, moving)).then(() =>
        state.frame === frame && !left.aborted ? move({}) : undefined,
      );
  }

  function drawSurroundings() {
    drawTools();
    showSending(stage.element.inert);
    status.classList.toggle("verdict", state.frame.verdict !== null && !openProposal(state));
    fill(notice, explain(state));
    fill(people, ...company(state));
  }

  function drawTools() {
    const { frame, role, own_seats, rematch } = state;
    const coverLabel = covered ? "Cover the hand" : `Show ${frame.names[frame.mover ?? 0]}’s hand`;
    const during = [
      isOwnMove(state) &&
        (covered || frame.seat === null) &&
        html(
          "button",
          { class: !covered && "primary", "data-key": "cover", onclick: once(toggleCover) },
          coverLabel,
          html("kbd", { "aria-hidden": "true" }, "H"),
        ),
      state.hints &&
        stage.showsHints &&
        own_seats.length > 0 &&
        html(
          "button",
          { "data-key": "hints", onclick: toggleHints },
          wantsHints ? "Hide the chances" : "Show the chances",
        ),
    ];
    const hasRematch = rematch !== null && rematch !== endedRematch;
    const after = [
      (hasRematch || role !== "onlooker") &&
        html(
          "button",
          { class: "primary", onclick: once(hasRematch ? goToRematch : beginRematch) },
          hasRematch ? "Go to the rematch" : "Rematch",
        ),
    ];
    const takeBack =
      own_seats.length > 0 &&
      rematch === null &&
      html(
        "button",
        { "data-key": "undo", "aria-disabled": !state.undo && "true", onclick: once(askToUndo) },
        "Undo",
      );
    const usual = [...(frame.verdict === null ? during : after), takeBack];
    keepingFocus(tools, () => fill(tools, ...(consentButtons() ?? usual)));
    const links = [
      html("a", { class: "button", href: `#/review/${id}` }, "Replay"),
      html(
        "a",
        { class: "button", href: `api/${table}/record`, download: `${frame.game}.json` },
        "Download the record",
      ),
    ];
    fill(ending, ...(frame.verdict === null ? [] : links));
  }

  /** What this browser can say to an undo that waits, if anything. */
  function consentButtons() {
    const [proposal, [seat]] = [openProposal(state), state.own_seats];
    const refuse = once(() => api(`${table}/undo`, { method: "DELETE" }).then(update));
    if (proposal?.seat === seat && proposal) return [html("button", { onclick: refuse }, "Withdraw")];
    if (!proposal?.awaited.includes(seat)) return null;
    // Refuse has the place of Undo, which this person may have been about to press.
    return [
      html("button", { class: "primary", onclick: once(() => undo(proposal.to)) }, "Agree"),
      html("button", { onclick: refuse }, "Refuse"),
    ];
  }

  /** @param {number} to */
  function undo(to) {
    return persist(`${table}/undo`, left, { body: { to } }).then(update, report);
  }

  async function askToUndo() {
    if (!state.undo) return;
    const { to, seat } = state.undo;
    if (state.own_seats.length === 1) return undo(to);
    showDialog(`Take back the last move of ${state.frame.names[seat]}?`, "The record will show it.", [
      ["No"],
      ["We all agree", () => undo(to)],
    ]);
  }

  async function toggleCover() {
    // Covering must not wait for the network.
    const next = covered ?? (await persist(`${table}?uncover=true`, left));
    // If another window has moved since, the hand may be the next person's.
    if (momentOf(next) !== momentOf(state)) return;
    covered = covered ? null : state;
    show(next);
  }

  function toggleHints() {
    wantsHints = !wantsHints;
    drawTools();
    drawHints([]);
    if (wantsHints) loadHints();
  }

  async function loadHints() {
    const asked = state.frame;
    if (asked.actions.length === 0) return;
    fill(legend, html("span", { "aria-busy": "true" }, "Working out the chances…"));
    /** @type {import("./hints.js").Hint} */
    const hint = await persist(`${table}/hint`, left, { isSlow: true }).catch((error) => ({
      shares: [],
      why_not: error.message,
    }));
    await clickFinished();
    if (asked !== state.frame || !wantsHints || left.aborted) return;
    if (hint.search || !hint.why_not) return drawHints(hintLabels(hint), hintLegend(hint));
    toggleHints();
    showError(`There are no exact chances: ${hint.why_not}`);
  }

  /**
   * @param {string[]} labels
   * @param {string} [meaning]
   */
  function drawHints(labels, meaning) {
    const actions = state.frame.actions.map((action, index) => ({ ...action, hint: labels[index] }));
    stage.drawActions({ ...state.frame, actions });
    fill(legend, meaning);
  }

  async function beginRematch() {
    goTo((await persist(`${table}/rematch`, left, { body: {} })).id);
  }

  /** If the rematch has been ended, this says so and offers a new one. */
  async function goToRematch() {
    const next = state.rematch;
    await persist(`tables/${next}`, left).catch((error) => {
      endedRematch = next;
      drawTools();
      throw new Error(`The rematch cannot be joined: ${error.message}`);
    });
    goTo(next);
  }

  /** @param {string | null} next */
  function goTo(next) {
    remember(id, false);
    location.hash = `#/table/${next}`;
  }

  function leave() {
    const goHome = () => (location.hash = "#/");
    if (
      state.frame.verdict !== null ||
      state.role === "onlooker" ||
      state.left.includes(state.own_seats[0])
    ) {
      remember(id, false);
      return goHome();
    }
    function end() {
      isEnding = true;
      api(table, { method: "DELETE" }).then(() => [remember(id, false), goHome()], report);
    }
    const [label, effect] =
      state.role === "seat"
        ? ["Give up my seat", "If you give up your seat, a random player takes it for good."]
        : ["End it for everybody", "Ending it cannot be undone."];
    showDialog("Leave the game?", `It stays open, and the home page lists it. ${effect}`, [
      ["Stay"],
      ["Leave it open", goHome],
      [label, end],
    ]);
  }

  show(state);
  // Whoever ends the game is on the way to the home page, and need not be told.
  await follow().catch((error) => isEnding || Promise.reject(error));
}
