// The part of the address after `#`, which says what is shown: `#/record/0/17?step=5`.

import { html } from "./dom.js";

/** How long the address waits for more changes. Browsers refuse to change it too often. */
const SETTLE_MS = 150;
let timer = 0;

export function readAddress() {
  const [path, query] = location.hash.slice(2).split("?");
  try {
    return { path: path.split("/").map(decodeURIComponent), query: new URLSearchParams(query) };
  } catch {
    throw new Error("There is nothing at this address. It may be cut short.");
  }
}

/**
 * Changes the address's query, without showing the screen again.
 * @param {Record<string, string>} query
 * @param {AbortSignal} left
 */
export function setQuery(query, left) {
  const address = `${location.hash.split("?")[0]}?${new URLSearchParams(query)}`.replace(/\?$/, "");
  clearTimeout(timer);
  timer = window.setTimeout(
    () => left.aborted || history.replaceState(history.state, "", address),
    SETTLE_MS,
  );
}

/**
 * Keeps something with this entry of the history, for coming back to it.
 * @param {object} more
 */
export const keepInHistory = (more) => history.replaceState({ ...history.state, ...more }, "");

addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a[href^='#']")) keepInHistory({ top: scrollY });
});

/** Scrolls to where the reader left this entry of the history. A screen calls it once it is drawn. */
export const restorePlace = () => scrollTo({ top: history.state?.top ?? 0 });

/**
 * A link to the screen that led here, as it was left, or else to `parent`.
 * @param {string} parent
 * @param {string} label
 */
export function backLink(parent, label) {
  /** @param {Event} event */
  function onclick(event) {
    if (!history.state?.from?.startsWith(parent)) return;
    event.preventDefault();
    history.back();
  }
  return html("a", { class: "button", href: parent, onclick }, `‹ ${label}`);
}
