// Who is at a table, and what they have done besides moving.

import { html } from "./dom.js";

/** @typedef {import("./table.js").TableState} TableState */
/** @typedef {{seat: number, is: "invited" | "here" | "away" | "gone"}} Guest */

export const WHEREABOUTS = {
  invited: "has not joined yet",
  here: "is here",
  away: "is away",
  gone: "has left",
};

/**
 * A line for each guest, each seat that has been given up, and the undos.
 * @param {TableState} state
 */
export function company({ frame: { names }, guests, fouls, undos }) {
  const lines = [
    ...guests.map(({ seat, is }) => [is, `${names[seat]} ${WHEREABOUTS[is]}.`]),
    ...fouls.map(({ seat, kind, reason }) => [
      "gone",
      `A random player has the seat of ${names[seat]}${kind === "quit" ? "" : `, since ${reason}`}.`,
    ]),
  ];
  if (undos.length > 0)
    lines.push(["", `Moves were taken back ${undos.length === 1 ? "once" : `${undos.length} times`}.`]);
  return lines.map(([kind, line]) => html("li", { class: kind }, line));
}
