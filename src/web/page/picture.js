// A game's picture, and the parts of it that stand for actions.
//
// The picture stays an image, in which nothing can run. Only the outlines of its marked parts are copied into the page.

import { html, image, svg } from "./dom.js";

const SHAPES = ["g", "rect", "circle", "ellipse", "polygon", "path"];
const GEOMETRY = ["x", "y", "width", "height", "rx", "ry", "cx", "cy", "r", "points", "d", "transform"];

/** @param {string | null} picture */
const parse = (picture) =>
  picture?.includes("data-action")
    ? new DOMParser().parseFromString(picture, "image/svg+xml").documentElement
    : null;

/** @param {Element | null} root */
const marksOf = (root) => [...(root?.querySelectorAll("[data-action]") ?? [])].filter(isShape);

/** @param {Element} element */
const isShape = (element) => SHAPES.includes(element.localName);

/**
 * The texts of the actions that a picture has parts for.
 * @param {string | null} picture
 */
export const markedActions = (picture) =>
  new Set(marksOf(parse(picture)).map((mark) => mark.getAttribute("data-action")));

/**
 * @param {Element} shape
 * @returns {SVGElement}
 */
function outline(shape) {
  const geometry = Object.fromEntries(GEOMETRY.map((name) => [name, shape.getAttribute(name)]));
  const tag = /** @type {"g"} */ (shape.localName);
  return svg(tag, geometry, ...[...shape.children].filter(isShape).map(outline));
}

/**
 * An outline, where the groups around its shape put it.
 * @param {Element} shape
 */
function placed(shape) {
  let copy = outline(shape);
  for (let group = shape.parentElement; group?.parentElement; group = group.parentElement)
    copy = svg("g", { transform: group.getAttribute("transform") }, copy);
  return copy;
}

/**
 * Draws a frame's picture into `element`, before what that has. It says whether the picture has marks.
 * @param {HTMLElement} element
 * @param {import("./stage.js").Frame} frame
 * @param {import("./stage.js").Page} page
 */
export function drawPicture(element, { picture, actions }, { act, onKey }) {
  const root = parse(picture);
  const marks = marksOf(root);
  const parts = actions.flatMap((offer) => {
    const shapes = marks.filter((mark) => mark.getAttribute("data-action") === offer.text);
    const label = [offer.text, offer.hint].filter(Boolean).join(", ");
    const attributes = {
      class: "part",
      role: "button",
      tabindex: 0,
      "aria-label": label,
      "data-key": offer.text,
      "data-first": offer === actions[0],
      onclick: () => act(offer.action),
    };
    const button = svg("g", attributes, svg("title", {}, label), ...shapes.map(placed));
    return shapes.length > 0 ? { offer, button } : [];
  });
  const size = ["width", "height"].map((name) => parseFloat(root?.getAttribute(name) ?? "") || 100);
  const viewBox = root?.getAttribute("viewBox") ?? `0 0 ${size.join(" ")}`;
  const overlay = svg("svg", { viewBox }, ...parts.map(({ button }) => button));
  const drawn = image(picture ?? "", { class: "picture", alt: "The position" });
  element.prepend(html("div", { class: "marked" }, drawn, root && overlay));

  for (const { offer, button } of parts.filter(({ offer }) => offer.hint)) {
    const { x, y, width, height } = button.getBBox();
    const figure = `${offer.hint?.match(/-?[\d.]+%?/)?.[0] ?? "?"}${offer.hint?.includes("★") ? "★" : ""}`;
    const fontSize = Math.min(width / 4, height / 2);
    const place = { x: x + width / 2, y: y + 1.1 * fontSize, "font-size": fontSize };
    button.append(svg("text", { ...place, "stroke-width": fontSize / 4 }, figure));
  }

  onKey((key, { target }) => {
    const focused = parts.findIndex(({ button }) => button === target);
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (step && parts.length > 0) {
      parts.at((focused + step) % parts.length)?.button.focus();
      return true;
    }
    const chosen = ["Enter", " "].includes(key)
      ? parts[focused]
      : parts.find(({ offer }) => offer.text === key);
    if (chosen) act(chosen.offer.action);
    return chosen;
  });
  return marks.length > 0;
}
