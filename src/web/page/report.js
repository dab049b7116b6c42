// A game's own report: a form of its options, its pictures and its tables.

import { readAddress, setQuery } from "./address.js";
import { api } from "./api.js";
import { capital, fill, html, image, setHeader } from "./dom.js";

import { once } from "./input.js";
import { allowed, optionField, optionList } from "./options.js";

/**
 * @typedef {object} Report
 * @property {string} about
 * @property {import("./options.js").Option[]} options
 * @property {string[]} pictures
 * @property {{title: string, rows: string[][]}[]} tables
 */

/** @param {Report["tables"][number]} table */
function figures({ title, rows: [headings = [], ...rows] }) {
  const row = (/** @type {string[]} */ cells) => html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
  return html(
    "section",
    { class: "card scroll" },
    html("h2", {}, title),
    html(
      "table",
      { class: "figures" },
      html("thead", {}, html("tr", {}, ...headings.map((heading) => html("th", { scope: "col" }, heading)))),
      html("tbody", {}, ...rows.map(row)),
    ),
  );
}

/**
 * @param {HTMLElement} screen
 * @param {string} game
 * @param {AbortSignal} left
 */
export async function showReport(screen, game, left) {
  /** @type {(options: string) => Promise<Report>} */
  const load = (options) => api(`games/${encodeURIComponent(`${game}:${options}`)}/report`, { signal: left });
  const results = html("div", { class: "report" });
  /** @param {Report} report */
  function draw({ pictures, tables }) {
    const images = pictures.map((picture) => image(picture, { alt: "A chart of the figures in the tables" }));
    fill(results, html("div", {}, ...images), html("div", {}, ...tables.map(figures)));
  }

  const [usual, { query }] = [await load(""), readAddress()];
  const fields = usual.options.map((option) =>
    optionField(option, query.get(option.key) ?? `${option.value}`),
  );
  async function run() {
    const given = /** @type {[string, string][]} */ ([...new FormData(form)]);
    setQuery(Object.fromEntries(given), left);
    // After an error, figures for other options must not stay beside these.
    fill(results);
    const report = await load(optionList(form));
    // What one option allows can follow from the others.
    report.options.forEach((option, index) =>
      fields[index]?.querySelector("small")?.replaceChildren(allowed(option)),
    );
    draw(report);
  }
  const form = html(
    "form",
    { class: "card options", onsubmit: once(run) },
    html("p", { class: "quiet" }, usual.about),
    ...fields,
    html("button", { class: "primary" }, "Run"),
  );
  setHeader(capital(game));
  fill(screen, form, results);
  if (query.size > 0) form.requestSubmit();
  else draw(usual);
}
