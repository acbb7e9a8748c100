// Finds the state or arrow under a pointer, and lights it in an SVG that lies over a diagram.
// An outline is what `Scene.outline` in Python makes.

import { addShape, clamp, mix, point, pointing } from "./dom.js";

const NEAR_ARROW = 9;

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export function pointAlong(route, share) {
  const at = clamp(share, 0, 0.9999) * (route.length - 1);
  const [from, to] = [route[Math.floor(at)], route[Math.floor(at) + 1]];
  return [mix(from[0], to[0], at % 1), mix(from[1], to[1], at % 1)];
}

function distanceFrom(route, [x, y]) {
  const gaps = route.slice(1).map(([bx, by], at) => {
    const [ax, ay] = route[at];
    const along = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / distance([ax, ay], [bx, by]) ** 2;
    return distance([x, y], pointAlong([[ax, ay], [bx, by]], along || 0));
  });
  return Math.min(...gaps);
}

// A line with a head, for an arrow that the diagram itself does not draw in this way.
export function addArrow(parent, route, attributes) {
  const [[ax, ay], [x, y]] = route.slice(-2);
  const heading = Math.atan2(y - ay, x - ax);
  const barb = (turn) => [x - 10 * Math.cos(heading + turn), y - 10 * Math.sin(heading + turn)];
  return addShape(parent, "path", { d: `M${route.join(" ")}M${barb(0.4)} ${x},${y} ${barb(-0.4)}`, ...attributes });
}

export class Lights {
  // `holder` takes the pointer, and is classed `dimmed` while the other arrows should fade.
  constructor(holder) {
    this.holder = holder;
    this.svg = addShape(holder, "svg", { class: "lights", "aria-hidden": true });
    this.layer = addShape(this.svg, "g");
    for (const type of ["pointermove", "pointerdown"]) {
      holder.addEventListener(type, (event) => this.outline && !this.held && this.tell(this.pick(event)));
    }
    holder.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.tell({}));
    pointing.addEventListener("point", (this.onPoint = ({ detail }) => this.light(detail)));
  }

  close() {
    pointing.removeEventListener("point", this.onPoint);
  }

  // `view` is the part of the picture on show: left, top, width and height.
  load(outline, view) {
    const nodes = outline.nodes.map((node) => ({ ...node, name: decodeURIComponent(node.name) }));
    this.outline = { ...outline, nodes };
    this.svg.setAttribute("viewBox", view.join(" "));
    this.light(this.lit ?? {});
  }

  spot({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [x, y];
  }

  nodeAt(spot, margin) {
    const gaps = this.outline.nodes.map(({ centre }) => distance(centre, spot));
    const least = Math.min(...gaps);
    return least <= this.outline.radius + margin ? gaps.indexOf(least) : undefined;
  }

  // One of `{ node }`, `{ edge, onLabel }` and `{}`.
  pick(event) {
    const spot = this.spot(event);
    const { nodes, edges } = this.outline;
    const isUnder = ({ label }) => label?.[0].every((at, axis) => Math.abs(spot[axis] - at) < label[1][axis] + 7);
    const node = this.nodeAt(spot, 2) ?? nodes.findIndex(isUnder);
    if (node >= 0) return { node };
    const labelled = edges.find(isUnder);
    if (labelled) return { edge: labelled, onLabel: true };
    const gaps = edges.map(({ route }) => distanceFrom(route, spot));
    const least = Math.min(...gaps);
    return least < NEAR_ARROW ? { edge: edges[gaps.indexOf(least)] } : {};
  }

  tell({ node, edge }) {
    const [from, to] = [node ?? edge?.from, edge?.to].map((at) => this.outline?.nodes[at]?.name ?? null);
    if (from !== this.lit?.from || to !== this.lit?.to) point(from, to);
  }

  light({ from = null, to = null }) {
    this.lit = { from, to };
    if (!this.outline) return;
    const { nodes, edges } = this.outline;
    const isLit = (edge) => {
      const ends = [nodes[edge.from].name, nodes[edge.to].name];
      return to === null ? ends.includes(from) : ends[0] === from && ends[1] === to;
    };
    const lit = edges.filter(isLit);
    const isCrowded = !edges.some((edge) => edge.label);
    this.holder.classList.toggle("dimmed", isCrowded && to === null && lit.length > 0);
    this.layer.replaceChildren();
    // Numbers stay readable however small the picture is shown.
    if (lit.length) this.layer.style.fontSize = `${Math.max(15, 13 / this.svg.getScreenCTM().a)}px`;
    for (const edge of lit) {
      const stroke = nodes[edge.from].colour;
      if (edge.label) addShape(this.layer, "path", { class: "glow", d: `M${edge.route.join(" ")}`, stroke });
      else addArrow(this.layer, edge.route, { class: "solid", stroke, "stroke-width": 1.5 + 3 * Math.min(edge.weight, 1) });
    }
    for (const { route, text } of lit.filter((edge) => !edge.label)) {
      const [x, y] = pointAlong(route, 0.5);
      addShape(this.layer, "text", { x, y }).textContent = text;
    }
  }
}
