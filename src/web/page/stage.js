// Drawing one frame of a game: by the game's own scene if it has one, or else by its picture and text.

import { makeControls } from "./controls.js";
import { fill, html, keepingFocus, svg } from "./dom.js";
import { onKeys } from "./input.js";
import { drawPicture, markedActions } from "./picture.js";

const MAX_DICE = 8;

/**
 * @typedef {object} Frame
 * @property {string} game
 * @property {string[]} names
 * @property {number} step
 * @property {number | null} mover
 * @property {number | null} seat Whose view it is; null while the hands are covered.
 * @property {boolean} is_private Whether another seat's view could differ.
 * @property {string | null} text
 * @property {string | null} picture
 * @property {{open: any, hand: any} | null} scene
 * @property {number[]} rolls
 * @property {number | null} roller Who took the action that rolled them.
 * @property {(string | null)[]} out Why each seat that has been knocked out is.
 * @property {{text: string, action: any, hint?: string}[]} actions
 * @property {string | null} verdict
 * @property {string | null} reason
 * @property {number[] | null} shares
 */

/**
 * @typedef {object} Move
 * @property {number | null} seat
 * @property {any} action
 * @property {number[]} rolls
 * @property {string} line
 * @property {string[]} knockouts
 * @property {{seat: number, line: string}[]} [private] What the game says to one seat alone.
 */

/**
 * @typedef {object} Page What a scene is given to work with.
 * @property {(action: unknown) => void} act
 * @property {(handle: (key: string, event: KeyboardEvent) => unknown) => void} onKey Until the next frame; it says whether it used the key.
 * @property {typeof html} html
 * @property {typeof svg} svg
 * @property {typeof fill} fill
 * @property {typeof die} die
 */

/**
 * @typedef {object} Scene
 * @property {(element: HTMLElement, frame: Frame, page: Page) => number | void} draw May say how many milliseconds it will be moving.
 * @property {(move: Move, frame: Frame, page: Page) => import("./dom.js").Child[] | null} [describe] A move in the log, in place of its line.
 * @property {string} [css]
 * @property {boolean} [offersActions] Whether it has controls of its own, in place of buttons.
 * @property {boolean} [showsHints] Whether its own controls show each action's hint.
 */

/** @type {Scene} */
const plain = {
  draw(element, frame, page) {
    const { picture, text, is_private, seat, names } = frame;
    const [written, open] = [
      html("pre", { class: "card" }, text ?? "The hands are covered."),
      element.querySelector("details")?.open,
    ];
    fill(element, written);
    // A picture that is played on is the whole board, so the text would be a second one.
    if (picture && drawPicture(element, frame, page))
      element.append(html("details", { open }, html("summary", {}, "As text"), written));
    if (is_private && seat !== null)
      element.prepend(html("p", { class: "quiet whose" }, `As ${names[seat]} sees it`));
  },
};

/** @type {Set<Scene>} */
const styled = new Set();

/**
 * @param {Frame} first
 * @param {Page["act"]} act
 * @param {AbortSignal} left
 */
export async function makeStage(first, act, left) {
  /** @type {Scene} */
  const scene = first.scene ? await import(`./scenes/${encodeURIComponent(first.game)}`) : plain;
  left.throwIfAborted();
  if (scene.css && !styled.has(scene)) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(scene.css);
    document.adoptedStyleSheets.push(sheet);
    styled.add(scene);
  }

  /** @type {Parameters<Page["onKey"]>[0] | undefined} */
  let handleKey;
  onKeys((key, event) => !element.inert && handleKey?.(key, event), left);
  /** @type {Page} */
  const page = { act, onKey: (handle) => (handleKey = handle), html, svg, fill, die };
  const [drawing, buttons, dice] = [
    html("div"),
    html("div", { class: "row actions" }),
    html("figure", { class: "dice" }),
  ];
  const element = html("div", { class: "stage" }, drawing, html("div", { class: "footer" }, buttons, dice));
  /** The `data-key` of the control that had the keyboard last. */
  let focused = "";
  element.addEventListener("focusin", ({ target }) => {
    if (target instanceof Element) focused = target.getAttribute("data-key") ?? "";
  });
  const controls = makeControls(buttons, act);
  const drawButtons = (/** @type {Frame} */ frame) =>
    scene.offersActions || controls(frame, markedActions(frame.picture));
  /** @param {Frame} frame */
  function drawScene(frame) {
    handleKey = undefined;
    return keepingFocus(drawing, () => scene.draw(drawing, frame, page));
  }

  return {
    element,
    showsHints: !scene.offersActions || (scene.showsHints ?? false),
    /**
     * Gives the keyboard back to the action that had it. One of several is never picked for a person, who might press Enter.
     * @param {Frame} frame
     */
    focus({ actions }) {
      const first = actions.length === 1 ? "[data-first]" : "[data-first]:not([data-key])";
      /** @type {HTMLElement | null} */
      const control = element.querySelector(`[data-key="${CSS.escape(focused)}"], ${first}`);
      control?.focus({ preventScroll: true });
    },
    /** Draws again whatever offers the frame's actions, as when their hints have come. @param {Frame} frame */
    drawActions(frame) {
      if (scene.offersActions || frame.picture) drawScene(frame);
      drawButtons(frame);
    },
    /** @param {Frame} frame */
    draw(frame) {
      const { roller, names } = frame;
      // More dice would cover the game, and the log has them all.
      const rolls = frame.rolls.length > MAX_DICE ? [] : frame.rolls;
      const caption =
        rolls.length > 0 &&
        html("figcaption", {}, roller === null ? "The opening roll" : `${names[roller]} rolled`);
      fill(dice, caption, ...rolls.map((face) => die(face, `Rolled ${face}`)));
      drawButtons(frame);
      return drawScene(frame) ?? 0;
    },
    /**
     * The contents of a move's entry in the log. `frame` is that of the move, or a later one.
     * @param {Move} move
     * @param {Frame} frame
     */
    describe: (move, frame) => [
      html("div", { class: "move" }, ...(scene.describe?.(move, frame, page) ?? [move.line])),
      ...(move.private ?? []).map(({ line }) => html("div", { class: "private" }, line)),
      ...move.knockouts.map((knockout) => html("div", { class: "knockout" }, knockout)),
    ],
  };
}

/** For each face, its pips on a grid of three by three. */
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];

/**
 * @param {number} face
 * @param {string} label
 */
function die(face, label) {
  const pips = [...(PIPS[face] ?? "")]
    .map(Number)
    .map((pip) => svg("circle", { cx: 16 + 14 * (pip % 3), cy: 16 + 14 * Math.floor(pip / 3), r: 5 }));
  const number = pips.length === 0 && svg("text", { x: 30, y: 37 }, face);
  return svg(
    "svg",
    { viewBox: "0 0 60 60", role: "img", "aria-label": label, class: "die" },
    svg("rect", { x: 1, y: 1, width: 58, height: 58, rx: 11 }),
    ...pips,
    number,
  );
}
