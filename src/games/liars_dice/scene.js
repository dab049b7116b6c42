// The scene of Liar's Dice: each player's dice, the last bid, and a grid of the bids that beat it.

/** @typedef {import("../../web/page/stage.js").Scene} Scene */
/** @typedef {import("../../web/page/stage.js").Frame} Frame */
/** @typedef {import("../../web/page/stage.js").Page} Page */
/** @typedef {{count: number, face: number}} Bid */
/** @typedef {{dice: number, faces: number, bid: Bid | null, bidder: number | null, revealed: number[][] | null}} Open */

export const offersActions = true;
export const showsHints = true;

export const css = `
.liars { display: grid; gap: 0.8rem; }
.liars p { margin: 0; }
.cups { display: grid; grid-template-columns: 1fr 1fr; gap: 0.8rem; }
.cup { display: grid; gap: 0.5rem; align-content: start; border-width: 2px; font-size: 1.2rem; overflow-wrap: anywhere; }
.cup.moving { border-color: var(--accent); }
.cup :is(.die, .face-down) { width: 3.4rem; height: 3.4rem; }
.cup .face-down { display: grid; place-items: center; border-radius: 0.65rem; background: var(--line); color: var(--quiet); font-weight: bold; }
.cup .uncounted { opacity: 0.35; }
.cup .bid { min-height: 2rem; }
.bid { display: inline-flex; align-items: center; justify-content: start; gap: 0.3rem; white-space: nowrap; }
.liars .bid .die { width: 1.7rem; height: 1.7rem; }
.bids { display: grid; grid-template-columns: repeat(auto-fill, minmax(max(4.6rem, 100% / var(--faces) - 0.4rem), 1fr)); gap: 0.4rem; }
.bids button { display: grid; place-items: center; padding: 0.4rem 0.2rem; font-size: 1.1rem; }
.bids small { font-size: 0.85rem; }
`;

/**
 * @param {Bid} bid
 * @param {Page} page
 */
const showBid = ({ count, face }, { html, die }) =>
  html("span", { class: "bid" }, `${count} ×`, die(face, `${face}`));

/**
 * @param {number} seat
 * @param {Frame} frame
 * @param {Page} page
 */
function cup(seat, { scene, names, mover, seat: viewer, shares }, page) {
  const { html, die } = page;
  /** @type {Open} */
  const { dice, faces, bid, bidder, revealed } = scene?.open ?? {};
  /** @type {number[] | null} */
  const hand = revealed?.[seat] ?? (seat === viewer ? scene?.hand : null);
  const shown = hand?.map((face) => {
    const picture = die(face, `A ${face}`);
    picture.classList.toggle("uncounted", revealed !== null && face !== bid?.face && face !== faces);
    return picture;
  });
  const faceDown = () => html("span", { class: "face-down", role: "img", "aria-label": "A hidden die" }, "?");
  return html(
    "div",
    { class: `card cup ${seat === mover ? "moving" : ""}` },
    html("b", {}, `${shares?.[seat] ? "★ " : ""}${names[seat]}`),
    html("div", { class: "row" }, ...(shown ?? Array.from({ length: dice }, faceDown))),
    html(
      "p",
      { class: "bid" },
      ...(bid && seat === bidder ? ["bids", showBid(bid, page)] : [revealed && "calls it a lie"]),
    ),
  );
}

/**
 * A button for every bid and for the call, legal or not, so that each keeps its place.
 * @param {Frame} frame
 * @param {Page} page
 */
function bids({ scene, actions }, page) {
  const { html, act } = page;
  /** @type {Open} */
  const { dice, faces } = scene?.open ?? {};
  const offers = new Map(actions.map((offer) => [offer.text, offer]));
  const buttons = [];
  for (let count = 1; count <= 2 * dice; count++) {
    for (let face = 1; face <= faces; face++) {
      const offer = offers.get(`${count}x${face}`);
      buttons.push(
        html(
          "button",
          {
            "aria-label": [`Bid ${count} × ${face}`, offer?.hint].filter(Boolean).join(", "),
            "data-key": offer?.text,
            "data-first": offer === actions[0],
            disabled: !offer,
            onclick: () => act(offer?.action),
          },
          showBid({ count, face }, page),
          offer?.hint && html("small", {}, offer.hint),
        ),
      );
    }
  }
  const call = offers.get("call");
  return [
    html(
      "button",
      {
        class: "primary action",
        "data-key": "call",
        "data-first": call === actions[0],
        disabled: !call,
        onclick: () => act(call?.action),
      },
      "Call it a lie",
      call?.hint && html("small", {}, call.hint),
    ),
    html("div", { class: "bids", "--faces": faces }, ...buttons),
  ];
}

/** @type {Scene["draw"]} */
export function draw(element, frame, page) {
  const { html, fill } = page;
  fill(
    element,
    html(
      "div",
      { class: "liars" },
      html("div", { class: "cups" }, cup(0, frame, page), cup(1, frame, page)),
      html(
        "p",
        { class: "quiet" },
        `A bid is on all the dice together. Every ${frame.scene?.open.faces} is wild.`,
      ),
      ...(frame.actions.length > 0 ? bids(frame, page) : []),
    ),
  );
}
