// The links of a game by invitation, for its host to hand out.

import { api, persist } from "./api.js";
import { WHEREABOUTS } from "./company.js";
import { capital, fill, html, setHeader, tabVisible } from "./dom.js";
import { remember } from "./open-games.js";

const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

/**
 * @param {string} label
 * @param {string} address
 * @param {HTMLElement} open A link that opens it in this browser.
 * @param {HTMLElement} whereabouts
 */
function invitation(label, address, open, whereabouts) {
  /** @type {HTMLInputElement} */
  const field = html("input", { readonly: true, value: address, onfocus: () => field.select() });
  /** @param {{currentTarget: HTMLElement}} event */
  function copy({ currentTarget }) {
    field.select();
    // The newer `navigator.clipboard` is missing on a page that is not HTTPS.
    fill(currentTarget, document.execCommand("copy") ? "Copied" : "Press Ctrl+C");
  }
  return html(
    "li",
    {},
    html("label", {}, html("b", {}, label), field),
    html("button", { onclick: copy }, "Copy"),
    open,
    whereabouts,
  );
}

/**
 * @param {HTMLElement} screen
 * @param {string} id
 * @param {AbortSignal} left
 */
export async function showInvitations(screen, id, left) {
  /** @type {[import("./table.js").TableState, {network_address: string | null}]} */
  const [first, { network_address }] = await Promise.all([
    api(`tables/${id}`, { signal: left }),
    api("site", { signal: left }),
  ]);
  const { frame, invitations, rematch } = first;
  if (!invitations) throw new Error("Only the host of a game by invitation has its links.");
  remember(id, rematch === null);
  if (rematch !== null) return location.replace(`#/invitations/${rematch}`);

  const base =
    isLocal && network_address ? `http://${network_address}/` : location.origin + location.pathname;
  const whereabouts = frame.names.map(() => html("p", { role: "status" }));
  const rows = invitations.map(({ id: theirs, seat }) =>
    invitation(
      seat === null ? "Onlookers" : frame.names[seat],
      `${base}#/table/${theirs}`,
      html("a", { class: "button", href: `#/table/${theirs}` }, seat === null ? "Watch" : "Take this seat"),
      seat === null ? html("span") : whereabouts[seat],
    ),
  );
  const warning = html(
    "p",
    { class: "notice" },
    "These links work only on this computer. For other devices on your network, start the server with ",
    html("code", {}, "--bind 0.0.0.0"),
    ", and open this page again.",
  );
  setHeader(
    `${capital(frame.game)}: invitations`,
    html("a", { class: "button", href: `#/table/${id}` }, "Watch as the host"),
  );
  fill(
    screen,
    html(
      "section",
      { class: "card narrow" },
      html(
        "p",
        {},
        "Send each person their own link. Whoever has a seat’s link sees its hand, and moves for it.",
      ),
      frame.verdict !== null && html("p", { class: "notice" }, `This game is over. ${frame.verdict}`),
      isLocal && !network_address && warning,
      html("ul", { class: "invitations" }, ...rows),
    ),
  );

  for (let state = first; ; state = (await persist(`tables/${id}?after=${state.revision}`, left)) ?? state) {
    for (const { seat, is } of state.guests)
      Object.assign(whereabouts[seat], {
        className: is,
        textContent: `${frame.names[seat]} ${WHEREABOUTS[is]}.`,
      });
    await tabVisible();
  }
}
