// Keeping one gesture to one effect: double clicks, held keys, and clicks during a redraw.

import { pause, showError } from "./dom.js";

/** A second press of a key within this time belongs to the first. */
const DOUBLE_PRESS_MS = 500;
/** The same for a click, whose time a system may set higher. */
const DOUBLE_CLICK_MS = 700;
const DOUBLE_TAP_PIXELS = 24;

/** Whether the latest gesture has had its whole effect, so that repeating it would hit something else. */
let isSpent = false;
/** The latest key that was not ignored. @type {KeyboardEvent | undefined} */
let pressed;
/** The latest click that was not ignored. @type {MouseEvent | undefined} */
let clicked;
let isFinger = false;
let released = Promise.resolve();

/** Ignores the rest of the latest double click or double press. */
export function spendGesture() {
  isSpent = true;
}

/** @param {Event} event */
function ignore(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @type {(a: MouseEvent, b?: MouseEvent) => boolean} */
const isNear = (a, b) =>
  b !== undefined && Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) < DOUBLE_TAP_PIXELS;

addEventListener("hashchange", spendGesture);
addEventListener(
  "click",
  (event) => {
    // Not every browser counts the taps of a finger.
    const isRepeat = event.detail > 1 || (isFinger && isNear(event, clicked));
    if (isSpent && isRepeat && event.timeStamp - (clicked?.timeStamp ?? 0) < DOUBLE_CLICK_MS)
      return ignore(event);
    [isSpent, clicked] = [false, event];
    if (event.detail > 0) pressed = undefined;
  },
  { capture: true },
);
addEventListener(
  "keydown",
  (event) => {
    const activates =
      event.key === "Enter" || (event.key === " " && !(event.target instanceof HTMLInputElement));
    const isRepeat =
      event.key === pressed?.key && (event.repeat || event.timeStamp - pressed.timeStamp < DOUBLE_PRESS_MS);
    if ((activates && event.repeat) || (isSpent && isRepeat)) return ignore(event);
    [isSpent, pressed] = [false, event];
  },
  { capture: true },
);
addEventListener("pointerdown", ({ pointerType }) => {
  isFinger = pointerType === "touch";
  released = new Promise((resolve) => {
    // The click comes just after the release. A release can be lost, as to a menu, so the wait has an end.
    const finish = () => pause(50).then(resolve);
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, finish, { once: true });
    pause(2000).then(resolve);
  });
});

/** Resolves once no click is under way. A redraw between its press and its release would lose it. */
export const clickFinished = () => released;

/**
 * A listener that does its work once for a gesture, and not again until that has ended. Its element shows that it is busy.
 * @param {(event: any) => Promise<unknown>} work
 */
export function once(work) {
  /** @param {Event} event */
  return async (event) => {
    const element = /** @type {Element} */ (event.currentTarget);
    event.preventDefault();
    if (element.hasAttribute("aria-busy")) return;
    spendGesture();
    showError("");
    element.setAttribute("aria-busy", "true");
    await work(event).catch(showError);
    element.removeAttribute("aria-busy");
  };
}

/**
 * Gives `handle` the keys that are pressed anywhere but in a dialog or a text field. It says whether it used one.
 * @param {(key: string, event: KeyboardEvent) => unknown} handle
 * @param {AbortSignal} left
 */
export function onKeys(handle, left) {
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const isElsewhere =
      event.target instanceof Element && event.target.closest("dialog, input:not([type=range])");
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (isElsewhere || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (handle(key, event)) event.preventDefault();
  }
  addEventListener("keydown", onKey, { signal: left });
}
