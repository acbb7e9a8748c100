// The diagram as something to draw on. Python applies each edit of a gesture to the chain as it
// was when the gesture began, so a later edit replaces an earlier one, and Undo takes back both.

import { add, addShape, clamp, follow } from "../web/dom.js";
import { Figure } from "../web/figure.js";
import { addArrow, distance, pointAlong } from "../web/lights.js";
import { Editor } from "./editor.js";
import { Token } from "./token.js";

export { ready } from "./plotly.js";

const RIM = 13; // A drag from this ring round a state draws an arrow, and never moves the state.
const MOST_ZOOM = 1.25; // Less than elsewhere, to leave room for more states.
const DOUBLE_TAP_MILLISECONDS = 500;
const PIXELS_FOR_CERTAINTY = 220;

export default class extends Figure {
  constructor(root, link) {
    super(root);
    this.link = link;
    this.config = { staticPlot: true };
    root.classList.add("drawing");
    this.marks = addShape(this.lights.svg, "g");
    this.ghost = addShape(this.lights.svg, "g", { class: "ghost" });
    this.editor = new Editor(this.sheet, this.lights.svg);
    this.token = new Token(root, this.lights);
    this.hint = add(this.token.transport, "p", { className: "hint" });
    this.refusal = add(this.token.transport, "p", { className: "refusal", role: "alert" });
    const onclick = () => link.send({ kind: "lay out" });
    add(this.token.transport, "button", { type: "button", className: "quiet", textContent: "Lay out again", onclick });
    addEventListener("preview", (this.onPreview = ({ detail }) => this.show(detail, this.alt)));
    const on = (type, handle) =>
      this.sheet.addEventListener(type, (event) => this.editor.holds(event.target) || handle(event), { passive: false });
    on("pointerdown", (event) => event.button === 0 && !this.lights.held && this.press(event));
    on("pointermove", (event) => this.lights.held || this.hover(event));
    on("pointerleave", () => this.lights.held || this.ghost.replaceChildren());
    // The page must neither scroll under a drag nor take the focus from the field that a tap opens.
    on("touchstart", (event) => this.isOnSomething && event.preventDefault());
    for (const type of ["touchend", "mousedown"]) on(type, (event) => event.cancelable && event.preventDefault());
  }

  close() {
    removeEventListener("preview", this.onPreview);
    this.token.close();
    super.close();
  }

  update(data) {
    this.data = data;
    this.hint.textContent = data.heard.refusal ? "" : data.hint;
    this.refusal.textContent = data.heard.refusal;
    this.show(data.figure, data.alt);
    this.token.update(data.token);
    const { nodes, radius } = this.meta.diagram;
    this.marks.replaceChildren();
    for (const [node, text] of Object.entries(data.marks)) {
      const [cx, cy] = nodes[node].centre;
      addShape(this.marks, "circle", { class: "unfinished", cx, cy, r: radius + 4 });
      addShape(this.marks, "text", { class: "unfinished", x: cx, y: cy + radius + 16 }).textContent = text;
    }
    if (!this.link.isWaiting) this.isOwnEdit = this.isRemoving = false;
  }

  draw() {
    const before = this.drawn;
    super.draw();
    if (this.drawn !== before) this.token.fit();
  }

  // What was drawn stays where it was put, for as long as it fits.
  view(width, height) {
    const { nodes, radius } = this.meta.diagram;
    const [size, places] = [`${width} ${height}`, nodes.map((node) => node.centre).join()];
    const [left, top, across, down] = this.kept?.view ?? [];
    const room = radius + 22;
    const isInside = ({ centre: [x, y] }) =>
      x > left + room && x < left + across - room && y > top + room && y < top + down - room;
    const stays = this.lights.held || ((this.isOwnEdit || places === this.kept?.places) && nodes.every(isInside) && this.labelsFit());
    this.kept = { size, places, view: stays && size === this.kept.size ? this.kept.view : super.view(width, height, MOST_ZOOM) };
    return this.kept.view;
  }

  labelsFit() {
    const { view } = this.kept;
    const fits = ([centre, half]) =>
      centre.every((at, axis) => at - half[axis] > view[axis] && at + half[axis] < view[axis] + view[axis + 2]);
    return this.meta.diagram.edges.every(({ label }) => !label || fits(label));
  }

  resize() {
    if (!this.lights.held) super.resize();
  }

  send(edit, how = "send") {
    this.isOwnEdit = true;
    this.link[how](edit);
  }

  pick(event) {
    const found = this.lights.pick(event);
    const canDraw = this.data.can.includes("arrow") && found.node === undefined && !found.onLabel;
    const rim = canDraw ? this.lights.nodeAt(this.lights.spot(event), RIM) : undefined;
    return rim === undefined ? found : { node: rim, onRim: true };
  }

  hover(event) {
    if (!this.data) return;
    const { node, edge, onRim, onLabel } = this.pick(event);
    const { can } = this.data;
    const onEdge = onLabel && can.includes("scrub") ? "ew-resize" : can.includes("arrow") ? "pointer" : "";
    this.sheet.style.cursor = onRim ? "crosshair" : node !== undefined ? "grab" : edge ? onEdge : "";
    this.ghost.replaceChildren();
    if (node !== undefined && can.includes("arrow")) this.circle(this.lights.outline.nodes[node].centre, "rim", RIM / 2 + 1);
  }

  circle([cx, cy], kind, more = 0) {
    addShape(this.ghost, "circle", { class: kind, cx, cy, r: this.lights.outline.radius + more });
  }

  press(down) {
    this.editor.finish();
    // Until Python has answered a removal, the states here have the wrong numbers.
    if (this.isRemoving) return;
    const found = this.pick(down);
    const gesture = this.link.gesture();
    const drag = found.node !== undefined ? this.dragState(down, found, gesture) : found.onLabel && this.scrub(down, found.edge, gesture);
    this.isOnSomething = Boolean(drag || found.edge);
    this.lights.held = true;
    follow(this.sheet, down, {
      move: drag?.move,
      end: (event, { dragged, cancelled }) => {
        this.lights.held = false;
        this.ghost.replaceChildren();
        if (dragged && drag) drag.end?.();
        else if (!dragged && !cancelled) this.tap(event, found, gesture);
        this.link.flush();
        this.drawn = null;
        this.resize();
        this.draw();
      },
    });
  }

  // Dropped on another state, it springs back and leaves an arrow.
  dragState(down, { node, onRim }, gesture) {
    const { nodes, radius } = this.lights.outline;
    const [home, grip] = [nodes[node].centre, this.lights.spot(down)];
    const [left, top, across, tall] = this.kept.view;
    const reach = this.data.can.includes("arrow") ? radius + RIM : 0;
    let target = -1;
    const move = (event) => {
      const spot = this.lights.spot(event);
      const isTarget = ({ centre }, at) => (at !== node || (onRim && this.data.loops)) && distance(centre, spot) < reach;
      target = nodes.findIndex(isTarget);
      this.ghost.replaceChildren();
      if (target >= 0) this.circle(nodes[target].centre, "rim", RIM / 2 + 1);
      if (onRim) return addArrow(this.ghost, [pointAlong([home, spot], radius / distance(home, spot)), spot]);
      if (target >= 0) return this.send({ kind: "arrow", from: node, to: target, gesture }, "stream");
      const x = clamp(home[0] + spot[0] - grip[0], left + radius, left + across - radius);
      const y = clamp(home[1] + spot[1] - grip[1], top + radius, top + tall - radius);
      this.circle([x, y], "carried");
      this.send({ kind: "move", node, spot: [x, y], gesture }, "stream");
    };
    const end = () => {
      if (target < 0) return;
      const arrow = { kind: "arrow", from: node, to: target, gesture };
      this.send(arrow);
      this.editArrow(arrow, target === node ? [home[0], home[1] - radius - 30] : pointAlong([home, nodes[target].centre], 0.5));
    };
    return { move, end };
  }

  // Right or up is more. A rate has no ceiling, so it is multiplied instead.
  scrub(down, { from, to, weight }, gesture) {
    if (!this.data.can.includes("scrub")) return undefined;
    const move = (event) => {
      const by = (event.clientX - down.clientX - event.clientY + down.clientY) / PIXELS_FOR_CERTAINTY;
      const value = this.data.loops ? clamp(weight + by, 0, 1).toFixed(2) : (weight * 10 ** by).toPrecision(2);
      this.send({ kind: "scrub", from, to, value, gesture }, "stream");
    };
    return { move };
  }

  tap(event, { node, edge }, gesture) {
    const { can } = this.data;
    const [spot, last] = [this.lights.spot(event), this.lastTap];
    this.lastTap = null;
    if (node !== undefined && this.token.isRunning) this.token.moveTo(node);
    else if (node !== undefined && can.includes("rename")) this.editState(node, gesture);
    else if (edge && can.includes("label")) {
      const label = { kind: "label", from: edge.from, to: edge.to, gesture };
      this.editArrow(label, edge.label?.[0] ?? pointAlong(edge.route, 0.5), this.data.typed[`${edge.from} ${edge.to}`]);
    } else if (edge && can.includes("arrow")) this.send({ kind: "cut", from: edge.from, to: edge.to });
    else if (last && event.timeStamp - last.time < DOUBLE_TAP_MILLISECONDS && distance(last.spot, spot) < 25) {
      if (!can.includes("add")) return;
      this.send({ kind: "add", spot, gesture });
      const node = this.lights.outline.nodes.length;
      const onType = (text) => this.send({ kind: "add", spot, text, gesture });
      this.editor.open(spot, { label: "Name of the new state", hint: "name", onType, onRemove: () => this.remove(node) });
    } else this.lastTap = { spot, time: event.timeStamp };
  }

  editState(node, gesture) {
    const { name, centre } = this.lights.outline.nodes[node];
    const loop = { kind: "arrow", from: node, to: node, gesture: this.link.gesture() };
    const onLoop = () => {
      this.send(loop);
      this.editArrow(loop, [centre[0], centre[1] - this.lights.outline.radius - 30]);
    };
    this.editor.open(centre, {
      label: `Name of ${name}`,
      text: name.trim(),
      onType: (text) => this.send({ kind: "rename", node, text, gesture }),
      onRemove: () => this.remove(node),
      onLoop: this.data.loops && onLoop,
    });
  }

  remove(node) {
    this.isRemoving = true;
    this.send({ kind: "remove", node });
  }

  editArrow(edit, spot, text) {
    if (!this.data.can.includes("label")) return;
    const [from, to] = [edit.from, edit.to].map((node) => this.lights.outline.nodes[node].name);
    this.editor.open(spot, {
      label: `From ${from} to ${to}`,
      hint: this.data.loops ? "chance" : "rate",
      text,
      onType: (typed) => this.send({ ...edit, text: typed }),
      onRemove: () => this.send({ kind: "cut", from: edit.from, to: edit.to }),
    });
  }
}
