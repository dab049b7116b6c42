// Drawing one frame of a game: by the game's own scene if it has one, or else by its picture and text.

import { fill, html, keepingFocus, svg } from "./dom.js";

/**
 * @typedef {object} Frame
 * @property {string} game
 * @property {string[]} names
 * @property {number} step
 * @property {number | null} mover
 * @property {number | null} seat Whose view it is; null while the hands are covered.
 * @property {string | null} text
 * @property {string | null} picture
 * @property {{open: any, hand: any} | null} scene
 * @property {number[]} rolls
 * @property {{text: string, action: any, hint?: string}[]} actions
 * @property {string | null} verdict
 * @property {number[] | null} shares
 */

/**
 * @typedef {object} Page What a scene is given to work with.
 * @property {(action: unknown) => void} act
 * @property {typeof html} html
 * @property {typeof svg} svg
 * @property {typeof fill} fill
 * @property {typeof die} die
 */

/**
 * @typedef {object} Scene
 * @property {(element: HTMLElement, frame: Frame, page: Page) => number | void} draw May say how many milliseconds it will be moving.
 * @property {string} [css]
 * @property {boolean} [offersActions] Whether it has controls of its own, in place of buttons.
 * @property {boolean} [showsHints] Whether its own controls show each action's hint.
 */

/** @type {Scene} */
const plain = {
  draw(element, { picture, text }) {
    fill(
      element,
      picture &&
        html("img", {
          class: "picture",
          alt: "The position",
          src: `data:image/svg+xml,${encodeURIComponent(picture)}`,
        }),
      html("pre", { class: "card" }, text ?? "The hands are covered."),
    );
  },
};

/** @type {Set<Scene>} */
const styled = new Set();

/**
 * @param {Frame} first
 * @param {Page["act"]} act
 */
export async function makeStage(first, act) {
  /** @type {Scene} */
  const scene = first.scene ? await import(`/scenes/${encodeURIComponent(first.game)}`) : plain;
  if (scene.css && !styled.has(scene)) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(scene.css);
    document.adoptedStyleSheets.push(sheet);
    styled.add(scene);
  }
  const [drawing, dice] = [html("div"), html("div", { class: "dice" })];
  /** @param {Frame} frame */
  const drawScene = (frame) =>
    keepingFocus(drawing, () => scene.draw(drawing, frame, { act, html, svg, fill, die }));
  return {
    element: html("div", { class: "stage" }, drawing, dice),
    offersActions: scene.offersActions ?? false,
    showsHints: !scene.offersActions || (scene.showsHints ?? false),
    /**
     * Draws a frame again, if the scene has its own controls, with a hint for each action.
     * @param {Frame} frame
     * @param {string[]} hints
     */
    showHints(frame, hints) {
      const actions = frame.actions.map((action, index) => ({ ...action, hint: hints[index] }));
      if (scene.offersActions) drawScene({ ...frame, actions });
    },
    /** @param {Frame} frame */
    draw(frame) {
      fill(dice, ...frame.rolls.slice(0, 24).map((face) => die(face, `Rolled ${face}`)));
      if (frame.rolls.length) dice.classList.add("used");
      return drawScene(frame) ?? 0;
    },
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
