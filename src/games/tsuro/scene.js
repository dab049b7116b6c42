// Tsuro in the page. It knows how a tile looks, and no rule: trails and previews come from scene.rs.

/** @typedef {import("../../web/page/stage.js").Frame} Frame */
/** @typedef {import("../../web/page/stage.js").Page} Page */
/** @typedef {[number, number][]} Tile */
/** @typedef {["h" | "v", number, number]} Point */
/** @typedef {[x: number, y: number, from: number, to: number][]} Trail */
/** @typedef {{tile: Tile, forbidden?: string | null, journeys?: {seat: number, trail: Trail, out: boolean, met: number | null}[]}} Placement */
/**
 * @typedef {object} Layout
 * @property {{x: number, y: number, tile: Tile}[]} board
 * @property {{pawn: Point | null, out: boolean, tiles: number}[]} players
 * @property {string[]} colors
 * @property {Trail[]} trails
 * @property {(number | null)[]} met The seat whose pawn each pawn has met.
 * @property {[number, number] | null} facing
 * @property {number} pile
 * @property {number | null} dragon
 */

export const offersActions = true;

export const css = `
.tsuro { display: grid; grid-template-columns: minmax(0, calc(100dvh - 8.5rem)) minmax(16rem, 1fr); gap: 1rem; align-items: start; }
.tsuro .side { display: grid; gap: 0.8rem; grid-template-columns: minmax(0, 1fr); }
.tsuro .board { display: block; width: 100%; border-radius: 1rem; background: radial-gradient(circle at 50% 40%, #7d2f22, #481912); box-shadow: 0 0.4rem 1.2rem #0004; }
.tsuro path { fill: none; }
.tsuro .square { fill: #0002; stroke: #f6dfae30; }
.tsuro .square.faced { stroke: #f6dfae; stroke-width: 2.5; stroke-dasharray: 7 6; }
.tsuro .port { fill: #f6dfae90; }
.tile .face { fill: #f3e3c0; stroke: #c8ab73; }
.tile .casing { fill: none; stroke: #f3e3c0; stroke-width: 11; }
.tile .path { fill: none; stroke: #b0936a; stroke-width: 4.5; }
.tsuro .trail { stroke: var(--color); stroke-width: 7.5; pointer-events: none; }
.tsuro .trail.outer { stroke-width: 13; }
.tsuro .trail.inner { stroke-width: 5; }
.tsuro .trail.planned { stroke-dasharray: 9 6; }
.log .tile-picture { flex: none; width: 2.2rem; height: 2.2rem; }
.log .tile .path { stroke: #7a5c33; stroke-width: 6; }
.tsuro .ghost { opacity: 0.93; cursor: pointer; }
.tsuro .pawn { font: bold 19px system-ui, sans-serif; text-anchor: middle; fill: #fff; pointer-events: none; }
.tsuro .pawn circle { fill: var(--color); stroke: #fff; stroke-width: 3; filter: drop-shadow(0 2px 2px #0008); }
.tsuro .pawn.hollow { fill: var(--color); }
.tsuro .pawn.hollow circle { fill: #fff; stroke: var(--color); stroke-dasharray: 5 3; }
.tsuro .pawn.out circle { stroke: #2a221b; }
.tsuro .pawn path { stroke: #2a221b; stroke-width: 3; }
.tsuro .start { fill: #f6dfae; stroke: transparent; stroke-width: 15; cursor: pointer; }
.tsuro .start:hover { fill: var(--color); stroke: #fff; stroke-width: 12; paint-order: stroke; }
.tsuro .players { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(12rem, 100%), 1fr)); margin: 0; list-style: none; padding: 0.5rem; }
.tsuro .players li { display: flex; align-items: center; gap: 0.5rem; padding: 0.2rem 0.4rem; border: 2px solid transparent; border-radius: 0.5rem; }
.tsuro .players .moving { border-color: var(--accent); }
.tsuro .players svg { flex: none; width: 1.8rem; height: 1.8rem; }
.tsuro .who { flex: 1; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.tsuro .gone .who { text-decoration: line-through; color: var(--quiet); }
.tsuro .backs { display: flex; gap: 2px; }
.tsuro .backs i { width: 0.8rem; height: 0.8rem; border-radius: 2px; background: #a9553d; }
.tsuro .dragon { padding: 0 0.4rem; border-radius: 1rem; background: #e8b93c; color: #2a221b; font-size: 0.8rem; font-weight: 600; }
.tsuro .players .pile { grid-column: 1 / -1; margin-top: 0.3rem; border-top: 1px solid var(--line); border-radius: 0; color: var(--quiet); }
.tsuro .hand { display: grid; grid-template-columns: repeat(3, minmax(0, 7rem)); gap: 0.6rem; margin: 0.5rem 0; }
.tsuro .hand button { padding: 0; border: 0; border-radius: 8%; background: none; }
.tsuro .hand svg { display: block; }
.tsuro .hand [aria-pressed="true"] { box-shadow: 0 0 0 4px var(--accent); }
.tsuro .hand :focus-visible { outline-offset: 5px; }
.tsuro .forecast { min-height: 2.9em; margin: 0.6rem 0 0; }
.tsuro .card > p:first-child { margin: 0 0 0.5rem; }
.tsuro .choices { justify-content: space-between; gap: 0.5rem 2rem; max-width: 22.2rem; }
.tsuro .row + .keys { margin-top: 0.5rem; }
@media (height < 30rem) {
  .tsuro { grid-template-columns: minmax(0, calc(100dvh - 5.2rem)) minmax(16rem, 1fr); }
  .tsuro .card { padding: 0.5rem 0.7rem; }
  .tsuro h2 { font-size: 1rem; }
  .tsuro .hand { grid-template-columns: repeat(3, minmax(0, 4.5rem)); }
}
@media (width < 46rem) and (orientation: portrait) {
  .tsuro { grid-template-columns: minmax(0, 1fr); gap: 0.6rem; }
  .tsuro .board { max-width: max(12rem, 100svh - 19rem); margin: auto; }
  .tsuro .card { padding: 0.5rem 0.7rem; }
  .tsuro h2 { font-size: 1rem; }
  .tsuro .hand { grid-template-columns: repeat(3, minmax(0, 4.5rem)); }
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

/**
 * Two pawns that have met have one route. The later seat's trail is drawn inside the earlier one's, so that both show.
 * @param {number} seat
 * @param {number | null} met
 */
const width = (seat, met) => (met === null ? "" : seat < met ? "outer" : "inner");

/** @type {NonNullable<import("../../web/page/stage.js").Scene["describe"]>} */
export function describe({ seat, action }, { names, scene }, page) {
  if (seat === null) return null;
  if (action.start) {
    const [direction, number, along] = action.start;
    const [sides, strip] = direction === "h" ? [["top", "bottom"], "column"] : [["left", "right"], "row"];
    return [`${names[seat]} starts at the ${sides[number / 6]} of ${strip} ${(along >> 1) + 1}`];
  }
  /** @type {Layout} */
  const layout = scene?.open;
  const { x = 0, y = 0 } = layout.board.find(({ tile }) => `${tile}` === `${action.lay}`) ?? {};
  return [
    artist(layout, page).picture(action.lay),
    `${names[seat]} lays a tile in row ${y + 1}, column ${x + 1}`,
  ];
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
    trail: art.trail(seat, layout.trails[seat], width(seat, layout.met[seat])),
    pawn: pawn && art.pawn(seat, place(pawn), out ? "out" : ""),
  }));
  board.append(...pawns.map(({ trail }) => trail), ...pawns.flatMap(({ pawn }) => pawn ?? []));
  const controls = frame.actions[0]?.action.start
    ? starts(frame, art, board, page)
    : hand(frame, art, preview, page);
  page.fill(
    element,
    html(
      "div",
      { class: "tsuro" },
      board,
      html("div", { class: "side" }, controls, players(frame, art, page)),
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
        { class: "tile" },
        svg("rect", { class: "face", x: 100 * x + 0.5, y: 100 * y + 0.5, width: 99, height: 99, rx: 7 }),
        ...paths,
      );
    },
    /** @param {Tile} tile */
    picture(tile) {
      const label = `A tile that joins the ports ${tile.map((path) => path.join(" and ")).join(", ")}`;
      return svg(
        "svg",
        { class: "tile-picture", viewBox: "0 0 100 100", role: "img", "aria-label": label },
        this.tile({ x: 0, y: 0, tile }),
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
 * Picking a start. A mouse takes one with a click. A finger is less exact, so it only moves a marker to the nearest.
 * @param {Frame} frame
 * @param {Artist} art
 * @param {SVGSVGElement} board
 * @param {Page} page
 */
function starts({ actions, mover }, art, board, { html, svg, fill, act, onKey }) {
  const places = actions.map(({ action }) => place(action.start));
  const marker = svg("g");
  let picked = 0;
  /** @param {number} index */
  function pick(index) {
    picked = (index + places.length) % places.length;
    fill(marker, art.pawn(mover ?? 0, places[picked], "hollow"));
  }
  const confirm = () => act(actions[picked].action);

  const spots = places.map(([cx, cy], index) =>
    svg("circle", {
      class: "start",
      cx,
      cy,
      r: 9,
      "aria-label": `Start at ${actions[index].text}`,
      "--color": art.color(mover ?? 0),
    }),
  );
  let isMouse = true;
  board.append(...spots, marker);
  board.addEventListener("pointerdown", ({ pointerType }) => (isMouse = pointerType === "mouse"));
  board.addEventListener("click", ({ clientX, clientY, target }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(board.getScreenCTM()?.inverse());
    const distances = places.map(([px, py]) => Math.hypot(px - x, py - y));
    pick(distances.indexOf(Math.min(...distances)));
    if (isMouse && target === spots[picked]) confirm();
  });
  onKey((key, event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[key];
    if (step) pick(picked + step);
    return step || onEnter(key, event, confirm);
  });

  // A start by a corner or another pawn often loses to the first tile, so the marker begins far from them.
  const pawns = art.layout.players.flatMap(({ pawn }) => (pawn ? [place(pawn)] : []));
  const dangers = [[0, 0], [0, 600], [600, 0], [600, 600], ...pawns];
  const room = places.map(([x, y]) => Math.min(...dangers.map(([px, py]) => Math.hypot(px - x, py - y))));
  pick(room.indexOf(Math.max(...room)));
  return html(
    "div",
    { class: "card" },
    html("p", {}, "Pick a starting point on the border."),
    html(
      "div",
      { class: "row" },
      html("button", { "aria-label": "Previous start", onclick: () => pick(picked - 1) }, "‹"),
      html("button", { class: "primary", "data-first": true, onclick: confirm }, "Start here"),
      html("button", { "aria-label": "Next start", onclick: () => pick(picked + 1) }, "›"),
    ),
    html("p", { class: "keys quiet" }, "Keys: the arrows go round the border, and Enter starts there."),
  );
}

/**
 * Has Enter do `act`, unless a button or a link has the keyboard. It says whether it did.
 * @param {string} key
 * @param {KeyboardEvent} event
 * @param {() => unknown} act
 */
function onEnter(key, { target }, act) {
  const isOurs = key === "Enter" && !(target instanceof Element && target.closest("a, button, summary"));
  if (isOurs) act();
  return isOurs;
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
function hand({ scene, seat, names, actions }, art, preview, { html, svg, fill, act, onKey }) {
  /** @type {Placement[][]} */
  const tiles = scene?.hand ?? [];
  if (seat === null) return html("div", { class: "card quiet" }, "The hands are covered.");
  if (tiles.length === 0) return null;

  const face = (/** @type {Placement} */ { tile }) => art.picture(tile);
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
  // A key only picks a tile, and then hands the keyboard to the button that lays it.
  /** @type {(index: number, click: MouseEvent) => void} */
  function choose(index, { detail }) {
    if (detail > 0 || index !== picked) pick(index);
    if (detail === 0) layButton.focus();
  }
  const buttons = tiles.map((_, index) => html("button", { onclick: (click) => choose(index, click) }));
  // A finger is less exact than a mouse, so on the board it only turns the tile.
  let isMouse = false;
  const ghost = {
    class: "ghost",
    onpointerdown: (/** @type {PointerEvent} */ { pointerType }) => (isMouse = pointerType === "mouse"),
    onclick: () => (isMouse ? lay() : pick(picked)),
  };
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
      svg("g", ghost, art.tile({ x, y, tile })),
      ...journeys
        .toSorted((a, b) => a.seat - b.seat)
        .map(({ seat, trail, met }) => art.trail(seat, trail, `planned ${width(seat, met)}`)),
      ...ends,
    );
    const fates = journeys.map(({ seat, trail, out, met }) => {
      const fate = met === null ? "goes off the board" : `meets ${names[met]}`;
      return `${names[seat]} ${out ? fate : `crosses ${trail.length} ${trail.length === 1 ? "tile" : "tiles"}`}.`;
    });
    forecast.className = `forecast ${forbidden ? "foul" : ""}`;
    fill(forecast, forbidden ?? fates.join(" "));
    layButton.setAttribute("aria-disabled", `${Boolean(forbidden)}`);
  }

  onKey((key, event) => {
    const index = key === "r" ? picked : Number(key) - 1;
    if (index in tiles) pick(index);
    return index in tiles || onEnter(key, event, lay);
  });

  update();
  return html(
    "div",
    { class: "card" },
    title,
    html("div", { class: "hand" }, ...buttons),
    html(
      "div",
      { class: "row choices" },
      html("button", { onclick: () => pick(picked) }, "Rotate"),
      layButton,
    ),
    forecast,
    html("p", { class: "keys quiet" }, "Keys: 1, 2 and 3 pick a tile, R rotates it, and Enter lays it."),
  );
}
