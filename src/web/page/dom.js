// Building elements, and the parts that every screen has. Text only ever becomes text nodes.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function is a listener, and `--name` is a CSS variable.
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === false || value == null) continue;
    else if (name.startsWith("--"))
      /** @type {E & ElementCSSInlineStyle} */ (element).style.setProperty(name, `${value}`);
    else element.setAttribute(name, value === true ? "" : `${value}`);
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const present = children.filter((child) => child !== false && child != null);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : `${child}`)));
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * An SVG document as an image, in which it can run nothing.
 * @param {string} document
 * @param {Attributes} attributes
 */
export const image = (document, attributes) =>
  html("img", { ...attributes, src: `data:image/svg+xml,${encodeURIComponent(document)}` });

/** @param {string} id An id in index.html. */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {unknown} problem What to tell the reader, or "" for nothing. */
export function showError(problem) {
  const text = problem instanceof Error ? problem.message : `${problem}`;
  byId("alert").textContent = capital(text.replace(/[\w)]$/, "$&."));
}

/**
 * @param {string} title
 * @param {Child[]} tools Links and buttons to show beside it.
 */
export function setHeader(title, ...tools) {
  byId("title").textContent = title;
  document.title = title ? `${title} · Tabletop` : "Tabletop";
  fill(byId("tools"), ...tools);
}

/**
 * Shows a dialog until one of its buttons is pressed. The first only closes it.
 * @param {string} title
 * @param {string} text
 * @param {[label: string, act?: () => unknown][]} choices
 */
export function showDialog(title, text, choices) {
  const buttons = choices.map(([label, act], index) =>
    html("button", { class: index === 0 && "primary", onclick: () => [dialog.close(), act?.()] }, label),
  );
  /** @type {HTMLDialogElement} */
  const dialog = html(
    "dialog",
    { class: "card", "aria-label": title, onclose: () => dialog.remove() },
    html("h2", {}, title),
    html("p", {}, text),
    html("div", { class: "row" }, ...buttons),
  );
  byId("screen").append(dialog);
  dialog.showModal();
}

/** @param {string} rules */
export const rulesButton = (rules) =>
  rules !== "" && html("button", { onclick: () => showDialog("The rules", rules, [["Close"]]) }, "Rules");

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * @param {number} ms
 * @returns {Promise<void>}
 */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Redraws part of the page, and gives the keyboard back to the control with the same `data-key`.
 * @template T
 * @param {Element} root
 * @param {() => T} redraw
 */
export function keepingFocus(root, redraw) {
  const key = document.activeElement?.getAttribute("data-key");
  const result = redraw();
  const same = key ? root.querySelector(`[data-key="${CSS.escape(key)}"]`) : null;
  if (same instanceof HTMLElement || same instanceof SVGElement) same.focus({ preventScroll: true });
  return result;
}

/** Resolves once the tab can be seen. A hidden tab must not hold one of the few connections that a browser allows. */
export const tabVisible = () =>
  document.hidden &&
  new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
