// The fields for a game's options.

import { capital, html } from "./dom.js";
import { count } from "./figures.js";

/** @typedef {{key: string, value: number | string, range: [number, number] | null, words: string[]}} Option */

/** @param {Option} option */
export const allowed = ({ range, words }) =>
  [...(range ? [range.map(count).join(" to ")] : []), ...words].join(", or ");

/**
 * @param {Option} option
 * @param {string} typed What the field begins with.
 */
export function optionField(option, typed = "") {
  const { key, value, range, words } = option;
  return html(
    "label",
    { class: "option" },
    html("span", {}, capital(key), " ", html("small", { class: "quiet" }, allowed(option))),
    html("input", {
      name: key,
      placeholder: value,
      value: typed,
      inputmode: range !== null && words.length === 0 && "numeric",
    }),
  );
}

/**
 * A form's options as `key=value,...`. One that is left empty is left out, for its default may follow from another.
 * @param {HTMLFormElement} form
 */
export function optionList(form) {
  const fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll(".option input")]);
  // A comma would end the option, and the server takes `_` between thousands.
  const pair = (/** @type {HTMLInputElement} */ { name, value }) =>
    `${name}=${value.trim().replace(/,(?=\d{3}\b)/g, "_")}`;
  return fields
    .filter(({ value }) => value.trim())
    .map(pair)
    .join(",");
}
