// The buttons for a person's actions.

import { capital, fill, html, keepingFocus } from "./dom.js";

/** A game with no more actions than this always shows them all. */
const MAX_ALWAYS_SHOWN = 4;
/** A longer list has small buttons, in groups by their first word. */
const MAX_UNGROUPED = 12;
const MIN_GROUP = 3;

/**
 * The texts under each first word that several share, and the rest under "".
 * @param {string[]} texts
 */
function grouped(texts) {
  const firstWord = (/** @type {string} */ text) => text.match(/^(\S+) ./)?.[1] ?? "";
  const words = texts.map(firstWord);
  /** @type {Map<string, string[]>} */
  const groups = new Map();
  for (const [index, text] of texts.entries()) {
    const word = words.filter((other) => other === words[index]).length >= MIN_GROUP ? words[index] : "";
    groups.set(word, [...(groups.get(word) ?? []), text]);
  }
  return [...groups];
}

/**
 * Gives a function that draws a frame's actions. An action keeps its button until new ones need the room, so that
 * another does not slide under the pointer.
 * @param {HTMLElement} element
 * @param {(action: unknown) => void} act
 */
export function makeControls(element, act) {
  /** The texts of the buttons, by seat, since one seat's could show its hand to another. @type {string[][]} */
  const kept = [];

  /**
   * @param {import("./stage.js").Frame} frame
   * @param {Set<string | null>} marked The actions that the picture offers.
   */
  return ({ seat, actions, verdict }, marked) => {
    if (seat === null || verdict !== null) return fill(element);
    const offers = new Map(
      actions.filter(({ text }) => !marked.has(text)).map((offer) => [offer.text, offer]),
    );
    const all = [...new Set([...(kept[seat] ?? []), ...offers.keys()])];
    const fits = all.length <= Math.max(MAX_ALWAYS_SHOWN, kept[seat]?.length ?? 0);
    const texts = (kept[seat] = fits ? all : [...offers.keys()]);

    /**
     * @param {string} text
     * @param {string} word That of its group.
     */
    function button(text, word) {
      const offer = offers.get(text);
      return html(
        "button",
        {
          class: "primary action",
          "aria-label": word !== "" && [capital(text), offer?.hint].filter(Boolean).join(", "),
          "data-key": text,
          "data-first": text === actions[0]?.text,
          "aria-disabled": !offer && "true",
          onclick: () => offer && act(offer.action),
        },
        word ? text.slice(word.length + 1) : capital(text),
        offer?.hint && html("small", {}, offer.hint),
      );
    }
    const groups = () =>
      grouped(texts).map(([word, members]) =>
        html(
          "div",
          { class: "row group" },
          word && html("b", {}, capital(word)),
          ...members.map((text) => button(text, word)),
        ),
      );
    const buttons = texts.length > MAX_UNGROUPED ? groups() : texts.map((text) => button(text, ""));
    keepingFocus(element, () => fill(element, ...buttons));
  };
}
