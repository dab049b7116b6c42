// Building elements, and talking to the server. Text only ever becomes text nodes.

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
 * Gets, or with a body posts. An error response is thrown, with the server's reason.
 * @param {string} path
 * @param {Blob | object} [body]
 * @returns {Promise<any>}
 */
export async function api(path, body) {
  const options = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @param {unknown} problem What to tell the reader, or "" for nothing. */
export function showError(problem) {
  const text = problem instanceof Error ? problem.message : `${problem}`;
  /** @type {HTMLElement} */ (document.getElementById("alert")).textContent = capital(text);
}

/** @param {string} text */
export function setTitle(text) {
  /** @type {HTMLElement} */ (document.getElementById("title")).textContent = text;
  document.title = text ? `${text} · Tabletop` : "Tabletop";
}

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/**
 * A score with at most three decimals. Adding 0 turns a -0 into 0.
 * @param {number} score
 */
export const points = (score) => `${Number(score.toFixed(3)) + 0}`;

/** @param {number} ms */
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
