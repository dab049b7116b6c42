// Tsuro in the page. It knows how a tile looks, and no rule: trails and previews come from scene.rs.

/** @typedef {import("../../web/page/stage.js").Frame} Frame */
/** @typedef {import("../../web/page/stage.js").Page} Page */
/** @typedef {[number, number][]} Tile */
/** @typedef {["h" | "v", number, number]} Point */
/** @typedef {[x: number, y: number, from: number, to: number][]} Trail */
/** @typedef {{tile: Tile, forbidden?: string | null, journeys?: {seat: number, trail: Trail, out: boolean}[]}} Placement */
/**
 * @typedef {object} Layout
 * @property {{x: number, y: number, tile: Tile}[]} board
 * @property {{pawn: Point | null, out: boolean, tiles: number}[]} players
 * @property {string[]} colors
 * @property {Trail[]} trails
 * @property {[number, number] | null} facing
 * @property {number} pile
 * @property {number | null} dragon
 */

export const offersActions = true;

export const css = `
.tsuro { display: grid; grid-template-columns: minmax(0, calc(100vh - 8.5rem)) minmax(16rem, 1fr); gap: 1rem; align-items: start; }
.tsuro .side { display: grid; gap: 0.8rem; grid-template-columns: minmax(0, 1fr); }
.tsuro .board { display: block; width: 100%; border-radius: 1rem; background: radial-gradient(circle at 50% 40%, #7d2f22, #481912); box-shadow: 0 0.4rem 1.2rem #0004; }
.tsuro path { fill: none; }
.tsuro .square { fill: #0002; stroke: #f6dfae30; }
.tsuro .square.faced { stroke: #f6dfae; stroke-width: 2.5; stroke-dasharray: 7 6; }
.tsuro .port { fill: #f6dfae90; }
.tsuro .face { fill: #f3e3c0; stroke: #c8ab73; }
.tsuro .casing { stroke: #f3e3c0; stroke-width: 11; }
.tsuro .path { stroke: #b0936a; stroke-width: 4.5; }
.tsuro .trail { stroke: var(--color); stroke-width: 7.5; }
.tsuro .trail.planned { stroke-dasharray: 9 6; }
.tsuro .ghost { opacity: 0.93; cursor: pointer; }
.tsuro .pawn { font: bold 19px system-ui, sans-serif; text-anchor: middle; fill: #fff; pointer-events: none; }
.tsuro .pawn circle { fill: var(--color); stroke: #fff; stroke-width: 3; filter: drop-shadow(0 2px 2px #0008); }
.tsuro .pawn.hollow { fill: var(--color); }
.tsuro .pawn.hollow circle { fill: #fff; stroke: var(--color); stroke-dasharray: 5 3; }
.tsuro .pawn.out circle { stroke: #2a221b; }
.tsuro .pawn path { stroke: #2a221b; stroke-width: 3; }
.tsuro .start { fill: #f6dfae; stroke: transparent; stroke-width: 15; cursor: pointer; outline: none; }
.tsuro .start:is(:hover, :focus-visible) { fill: var(--color); stroke: #fff; stroke-width: 12; paint-order: stroke; }
.tsuro .players { margin: 0; list-style: none; padding: 0.5rem; }
.tsuro .players li { display: flex; align-items: center; gap: 0.5rem; padding: 0.2rem 0.4rem; border: 2px solid transparent; border-radius: 0.5rem; }
.tsuro .players .moving { border-color: var(--accent); }
.tsuro .players svg { flex: none; width: 1.8rem; height: 1.8rem; }
.tsuro .who { flex: 1; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.tsuro .gone .who { text-decoration: line-through; color: var(--quiet); }
.tsuro .backs { display: flex; gap: 2px; }
.tsuro .backs i { width: 0.8rem; height: 0.8rem; border-radius: 2px; background: #a9553d; }
.tsuro .dragon { padding: 0 0.4rem; border-radius: 1rem; background: #e8b93c; color: #2a221b; font-size: 0.8rem; font-weight: 600; }
.tsuro .players .pile { margin-top: 0.3rem; border-top: 1px solid var(--line); border-radius: 0; color: var(--quiet); }
.tsuro .hand { display: grid; grid-template-columns: repeat(3, minmax(0, 7rem)); gap: 0.6rem; margin: 0.5rem 0; }
.tsuro .hand button { padding: 0; border: 0; border-radius: 8%; background: none; }
.tsuro .hand svg { display: block; }
.tsuro .hand [aria-pressed="true"] { box-shadow: 0 0 0 4px var(--accent); }
.tsuro .hand :focus-visible { outline-offset: 5px; }
.tsuro .forecast { min-height: 4.4em; margin: 0.6rem 0 0; }
.tsuro .keys { margin: 0; font-size: 0.85rem; }
@media (width < 46rem) {
  .tsuro { grid-template-columns: minmax(0, 1fr); }
  .tsuro .players { order: 1; }
  .tsuro .keys { display: none; }
}
`;

/** The rules' colours, in shades that can be told apart on parchment. @type {Record<string, string>} */
const SHADES = {
  blue: "#1f62d8",
  red: "#d8232a",
  green: "#2f9e34",
  orange: "#e87d00",
  sienna: "#80492a",
  hotpink: "#e0409a",
  darkgreen: "#0b5647",
  purple: "#7b35c4",
};

/** Each port of a square 100 wide, and the way into the square from it. */
const PORTS = [
  [1, 0, 0, 1],
  [2, 0, 0, 1],
  [3, 1, -1, 0],
  [3, 2, -1, 0],
  [2, 3, 0, -1],
  [1, 3, 0, -1],
  [0, 2, 1, 0],
  [0, 1, 1, 0],
].map(([x, y, dx, dy]) => [(100 * x) / 3, (100 * y) / 3, dx, dy]);

/** @param {Trail[number]} step */
function curve([x, y, from, to]) {
  const [[ax, ay, adx, ady], [bx, by, bdx, bdy]] = [PORTS[from], PORTS[to]];
  // A path reaches further in the further apart its ends are; one that turns back needs room to do it.
  const reach = from >> 1 === to >> 1 ? 27 : 0.42 * Math.hypot(ax - bx, ay - by);
  const points = [
    [ax, ay],
    [ax + reach * adx, ay + reach * ady],
    [bx + reach * bdx, by + reach * bdy],
    [bx, by],
  ];
  return points.map(([px, py]) => `${100 * x + px} ${100 * y + py}`);
}

/** @param {Trail} trail */
const line = (trail) =>
  trail
    .map(curve)
    .map(([start, ...rest], index) => `${index ? "" : `M${start}`}C${rest.join(" ")}`)
    .join("");

/** @param {Point} point */
function place([direction, number, along]) {
  const [across, down] = [100 * (along >> 1) + (100 * (1 + (along & 1))) / 3, 100 * number];
  return direction === "h" ? [across, down] : [down, across];
}

/** @type {WeakMap<Element, {step: number, trails: Trail[]}>} What each element showed last. */
const shown = new WeakMap();

/** @type {import("../../web/page/stage.js").Scene["draw"]} */
export function draw(element, frame, page) {
  /** @type {Layout} */
  const layout = frame.scene?.open;
  const art = artist(layout, page);
  const { html, svg } = page;
  const before = shown.get(element);
  shown.set(element, { step: frame.step, trails: layout.trails });

  const preview = svg("g");
  const board = svg(
    "svg",
    { class: "board", viewBox: "-34 -34 668 668", role: "group", "aria-label": "The board" },
    ...art.cloth(),
    ...layout.board.map(art.tile),
    preview,
  );
  const pawns = layout.players.map(({ pawn, out }, seat) => ({
    trail: art.trail(seat, layout.trails[seat]),
    pawn: pawn && art.pawn(seat, place(pawn), out ? "out" : ""),
  }));
  board.append(
    ...pawns.map(({ trail }) => trail),
    ...starts(frame, art, page),
    ...pawns.flatMap(({ pawn }) => pawn ?? []),
  );
  page.fill(
    element,
    html(
      "div",
      { class: "tsuro" },
      board,
      html("div", { class: "side" }, players(frame, art, page), hand(frame, art, preview, page)),
    ),
  );

  if (before?.step !== frame.step - 1 || matchMedia("(prefers-reduced-motion: reduce)").matches) return 0;
  const glides = pawns.map(({ trail, pawn }, seat) =>
    pawn ? glide(trail, pawn, art.trail(seat, before.trails[seat]).getTotalLength()) : 0,
  );
  return Math.max(...glides) + 150;
}

/**
 * @param {Layout} layout
 * @param {Page} page
 */
function artist(layout, { svg }) {
  const color = (/** @type {number} */ seat) => SHADES[layout.colors[seat]];
  return {
    layout,
    color,
    cloth() {
      const squares = Array.from({ length: 36 }, (_, index) => [index % 6, Math.floor(index / 6)]);
      return squares.flatMap(([x, y]) => [
        svg("rect", {
          class: `square ${`${layout.facing}` === `${[x, y]}` ? "faced" : ""}`,
          x: 100 * x + 2,
          y: 100 * y + 2,
          width: 96,
          height: 96,
          rx: 7,
        }),
        ...PORTS.map(([px, py]) =>
          svg("circle", { class: "port", cx: 100 * x + px, cy: 100 * y + py, r: 2 }),
        ),
      ]);
    },
    /** @param {Layout["board"][number]} laid */
    tile({ x, y, tile }) {
      const paths = tile.flatMap(([from, to]) =>
        ["casing", "path"].map((kind) => svg("path", { class: kind, d: line([[x, y, from, to]]) })),
      );
      return svg(
        "g",
        {},
        svg("rect", { class: "face", x: 100 * x + 0.5, y: 100 * y + 0.5, width: 99, height: 99, rx: 7 }),
        ...paths,
      );
    },
    /** @type {(seat: number, trail: Trail, kind?: string) => SVGPathElement} */
    trail: (seat, trail, kind = "") =>
      svg("path", { class: `trail ${kind}`, d: line(trail), "--color": color(seat) }),
    /** A pawn has a letter as well as a colour. @type {(seat: number, at: number[], kind: string) => SVGGElement} */
    pawn: (seat, at, kind) =>
      svg(
        "g",
        { class: `pawn ${kind}`, transform: `translate(${at})`, "--color": color(seat) },
        svg("circle", { r: 15.5 }),
        svg("text", { y: 6.5 }, "ABCDEFGH"[seat]),
        kind.includes("out") && svg("path", { d: "M-15 15L15 -15" }),
      ),
  };
}

/** @typedef {ReturnType<typeof artist>} Artist */

/**
 * Draws a trail out from `from`, with its pawn at the tip, and says how long that takes.
 * @param {SVGPathElement} trail
 * @param {SVGGElement} pawn
 * @param {number} from
 */
function glide(trail, pawn, from) {
  const to = trail.getTotalLength();
  if (to <= from) return 0;
  const [began, duration] = [performance.now(), Math.min(1500, 350 + 1.5 * (to - from))];
  (function advance() {
    const part = Math.min(1, (performance.now() - began) / duration);
    const reached = from + (to - from) * part * part * (3 - 2 * part);
    const { x, y } = trail.getPointAtLength(reached);
    pawn.setAttribute("transform", `translate(${x} ${y})`);
    trail.style.strokeDasharray = `${reached} ${to}`;
    if (part < 1 && trail.isConnected) requestAnimationFrame(advance);
  })();
  return duration;
}

/**
 * The free border points, which the arrow keys go round.
 * @param {Frame} frame
 * @param {Artist} art
 * @param {Page} page
 */
function starts({ actions, mover }, art, { svg, act }) {
  /** @type {SVGCircleElement[]} */
  const spots = actions
    .filter(({ action }) => action.start)
    .map(({ text, action }, index) => {
      const [cx, cy] = place(action.start);
      /** @param {KeyboardEvent} event */
      function onkeydown(event) {
        const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
        if (step) spots.at((index + step) % spots.length)?.focus();
        else if (event.key === "Enter" || event.key === " ") act(action);
        else return;
        event.preventDefault();
      }
      const first = index === 0;
      const control = {
        role: "button",
        "aria-label": `Start at ${text}`,
        tabindex: first ? 0 : -1,
        "data-first": first,
        onclick: () => act(action),
        onkeydown,
      };
      return svg("circle", { class: "start", cx, cy, r: 9, "--color": art.color(mover ?? 0), ...control });
    });
  return spots;
}

/**
 * @param {Frame} frame
 * @param {Artist} art
 * @param {Page} page
 */
function players({ names, mover, shares }, art, { html, svg }) {
  const { players, dragon, pile } = art.layout;
  const badge = () => html("span", { class: "dragon", title: "Its holder draws next" }, "dragon");
  const rows = players.map(({ out, tiles }, seat) =>
    html(
      "li",
      { class: `${seat === mover ? "moving" : ""} ${out && !shares?.[seat] ? "gone" : ""}` },
      svg("svg", { viewBox: "-18 -18 36 36" }, art.pawn(seat, [0, 0], "")),
      html("span", { class: "who" }, `${shares?.[seat] ? "★ " : ""}${names[seat]}`),
      seat === dragon && badge(),
      out
        ? html("span", { class: "quiet" }, "out")
        : html(
            "span",
            { class: "backs", role: "img", "aria-label": `${tiles} tiles` },
            ...Array.from({ length: tiles }, () => html("i")),
          ),
    ),
  );
  return html(
    "ul",
    { class: "card players" },
    ...rows,
    html(
      "li",
      { class: "pile" },
      html("span", { class: "who" }, `Pile: ${pile} ${pile === 1 ? "tile" : "tiles"}`),
      dragon === null && badge(),
    ),
  );
}

/**
 * The tiles in hand. For the mover they can be picked, turned and laid, and `preview` shows what would follow.
 * @param {Frame} frame
 * @param {Artist} art
 * @param {SVGGElement} preview
 * @param {Page} page
 */
function hand({ scene, seat, names, actions }, art, preview, { html, svg, fill, act }) {
  /** @type {Placement[][]} */
  const tiles = scene?.hand ?? [];
  if (seat === null) return html("div", { class: "card quiet" }, "The hands are covered.");
  if (tiles.length === 0)
    return actions.length > 0 && html("div", { class: "card" }, "Pick a starting point on the border.");

  const face = (/** @type {Placement} */ { tile }) =>
    svg(
      "svg",
      { viewBox: "0 0 100 100", role: "img", "aria-label": tile.map((path) => path.join("")).join(" ") },
      art.tile({ x: 0, y: 0, tile }),
    );
  const title = html("h2", {}, `${names[seat]}’s hand`);
  if (actions.length === 0)
    return html(
      "div",
      { class: "card" },
      title,
      html("div", { class: "hand" }, ...tiles.map(([first]) => face(first))),
    );

  const turns = tiles.map((rotations) =>
    Math.max(
      0,
      rotations.findIndex(({ forbidden }) => !forbidden),
    ),
  );
  const current = (/** @type {number} */ index) => tiles[index][turns[index] % tiles[index].length];
  let picked = Math.max(
    0,
    tiles.findIndex((_, index) => !current(index).forbidden),
  );
  const lay = () => current(picked).forbidden || act({ lay: current(picked).tile });
  const buttons = tiles.map((_, index) => html("button", { onclick: () => pick(index) }));
  const layButton = html("button", { class: "primary", "data-first": true, onclick: lay }, "Lay the tile");
  const forecast = html("p", { "aria-live": "polite" });

  /** Picking the tile that is already picked turns it. @param {number} index */
  function pick(index) {
    if (index === picked) turns[index]++;
    picked = index;
    update();
  }

  function update() {
    const { tile, forbidden, journeys = [] } = current(picked);
    const [x, y] = art.layout.facing ?? [0, 0];
    buttons.forEach((button, index) => {
      button.setAttribute("aria-pressed", `${index === picked}`);
      fill(button, face(current(index)));
    });
    const ends = journeys.map(({ seat, trail, out }) =>
      art.pawn(
        seat,
        curve(trail[trail.length - 1])[3]
          .split(" ")
          .map(Number),
        out ? "hollow out" : "hollow",
      ),
    );
    fill(
      preview,
      svg("g", { class: "ghost", onclick: lay }, art.tile({ x, y, tile })),
      ...journeys.map(({ seat, trail }) => art.trail(seat, trail, "planned")),
      ...ends,
    );
    const fates = journeys.map(
      ({ seat, trail, out }) =>
        `${names[seat]} ${out ? "goes off the board" : `crosses ${trail.length} ${trail.length === 1 ? "tile" : "tiles"}`}.`,
    );
    forecast.className = `forecast ${forbidden ? "foul" : ""}`;
    fill(forecast, forbidden ?? fates.join(" "));
    layButton.setAttribute("aria-disabled", `${Boolean(forbidden)}`);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const index = event.key.toLowerCase() === "r" ? picked : Number(event.key) - 1;
    if (index in tiles && !event.ctrlKey && !event.metaKey && !event.altKey) pick(index);
  }

  update();
  return html(
    "div",
    { class: "card", onkeydown },
    title,
    html("div", { class: "hand" }, ...buttons),
    html("div", { class: "row" }, html("button", { onclick: () => pick(picked) }, "Rotate"), layButton),
    forecast,
    html("p", { class: "keys quiet" }, "Keys: 1, 2 and 3 pick a tile, and R rotates it."),
  );
}
