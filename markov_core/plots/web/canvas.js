// A canvas over a diagram, for whatever moves: a token, a flow of probability or a crowd.

import { add, clamp, ease, mix, theme } from "./dom.js";
import { distance, pointAlong } from "./lights.js";

const DOTS = 60; // How many dots carry a full bar's worth of probability.
const REJECTED = "#d53030";
const CROWD = "#c2479b";
const GOLDEN_ANGLE = 2.39996;

export class Canvas {
  constructor(lights) {
    this.lights = lights;
    this.element = add(lights.holder, "canvas", { className: "motion", ariaHidden: "true" });
    this.pen = this.element.getContext("2d");
  }

  // Takes the diagram's present outline, coordinates and colours.
  fit() {
    const { element, pen, lights } = this;
    const [box, view] = [element.getBoundingClientRect(), lights.svg.getScreenCTM()];
    Object.assign(this, lights.outline, theme(element));
    this.routes = new Map(this.edges.map((edge) => [`${edge.from} ${edge.to}`, edge.route]));
    element.width = box.width * devicePixelRatio;
    element.height = box.height * devicePixelRatio;
    if (!view) return;
    this.zoom = view.a;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.transform(view.a, 0, 0, view.d, view.e - box.left, view.f - box.top);
    pen.lineCap = pen.lineJoin = "round";
  }

  clear() {
    this.pen.save();
    this.pen.resetTransform();
    this.pen.clearRect(0, 0, this.element.width, this.element.height);
    this.pen.restore();
  }

  // A move whose arrow is hidden goes straight.
  route(from, to) {
    const ends = [this.nodes[from].centre, this.nodes[to].centre];
    const rim = Math.min(this.radius / distance(...ends), 0.5);
    return this.routes.get(`${from} ${to}`) ?? [pointAlong(ends, rim), pointAlong(ends, 1 - rim)];
  }

  stroke(colour, width, opacity) {
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: width, globalAlpha: opacity });
    this.pen.stroke();
  }

  line(points, colour, width, opacity) {
    this.pen.beginPath();
    for (const point of points) this.pen.lineTo(...point);
    this.stroke(colour, width, opacity);
  }

  ring(node, gap, width, colour, opacity) {
    if (node < 0 || width < 0.05) return;
    this.pen.beginPath();
    this.pen.arc(...this.nodes[node].centre, this.radius + gap + width / 2, 0, 2 * Math.PI);
    this.stroke(colour, width, opacity);
  }

  dot(point, radius, colour) {
    this.pen.beginPath();
    this.pen.arc(...point, radius, 0, 2 * Math.PI);
    this.pen.fillStyle = colour;
    this.stroke(this.paper, 1.6, 1);
    this.pen.fill();
  }

  // The token, `part` of the way from one node to the next. A rejected move turns back.
  hop(from, to, rejected, part) {
    const aim = rejected ?? to;
    const travel = ease(clamp((part - 0.1) / 0.8, 0, 1));
    this.ring(from, 3, 4, this.ink, clamp(1 - 4 * part, 0, 1));
    this.ring(to, 3, 4, this.ink, clamp(4 * part - 3, 0, 1));
    if (from < 0 || aim < 0) return;
    const route = this.route(from, aim);
    this.line(route, rejected === null ? this.nodes[from].colour : REJECTED, 11, 0.35);
    if (rejected !== null && travel >= 0.5) {
      const [x, y] = pointAlong(route, 0.7);
      for (const s of [7, -7]) this.line([[x - 7, y - s], [x + 7, y + s]], REJECTED, 4, 1);
    }
    const reached = rejected === null ? travel : 0.7 * (1 - Math.abs(2 * travel - 1));
    if (part < 1) this.dot(pointAlong(route, reached), 9, this.ink);
  }

  // Halos whose areas are the probabilities, and dots for what is moving along each arrow.
  flow(before, now, part, scale) {
    now.forEach((share, node) => {
      const width = this.radius * (Math.sqrt(1 + 1.3 * Math.min(share / scale, 2)) - 1);
      this.ring(node, 0, width, this.nodes[node].colour, 0.3);
    });
    if (part === 1) return;
    for (const { from, weight, route } of this.edges) {
      const dots = Math.min((before[from] * weight) / scale, 1) * DOTS;
      for (let dot = 0; dot < dots - 0.02; dot++) {
        const share = (part - (0.45 * (dot + 0.5)) / Math.ceil(dots)) / 0.55;
        if (share <= 0 || share >= 1) continue;
        const [x, y] = pointAlong(route, share);
        const scatter = Math.min(dots / 4, 5.5); // A crowd spreads out, so that its size shows.
        const point = [x + scatter * Math.cos(2.4 * dot), y + scatter * Math.sin(2.4 * dot)];
        this.dot(point, 3.6 * Math.sqrt(Math.min(dots - dot, 1)), this.nodes[from].colour);
      }
    }
  }

  // A dot a walker. They wait in seats round their states, and `moves` lists from, to and how many.
  crowd(moves, walkers, part) {
    const { pen, nodes, radius } = this;
    const size = clamp(75 / Math.sqrt(walkers), 1.1, 9) / Math.min(this.zoom, 1);
    const room = 0.6 * size * size;
    const seat = (number) => [Math.sqrt((radius + 1 + size / 2) ** 2 + room * number), GOLDEN_ANGLE * number];
    // From a seat round the state, not through it, to where an arrow meets its rim.
    const leaving = (node, number, rim, share) => {
      const [[x, y], [reach, angle]] = [nodes[node].centre, seat(number)];
      const turn = rim ? Math.atan2(rim[1] - y, rim[0] - x) - angle : 0;
      const heading = angle + share * (turn - 2 * Math.PI * Math.round(turn / (2 * Math.PI)));
      const far = mix(reach, radius + size, share);
      return [x + far * Math.cos(heading), y + far * Math.sin(heading)];
    };
    const [left, taken] = [nodes.map(() => 0), nodes.map(() => 0)];
    Object.assign(pen, { fillStyle: walkers > 20 ? CROWD : this.ink, globalAlpha: 1 });
    for (const [from, to, count] of moves) {
      const route = from === to || part === 1 ? null : this.route(from, to);
      pen.beginPath();
      for (let dot = 0; dot < count; dot++) {
        const [start, end] = [left[from]++, taken[to]++];
        const share = route ? clamp((part - 0.4 * ((0.618 * start) % 1)) / 0.6, 0, 1) : 1;
        let x, y;
        if (share < 0.2) [x, y] = leaving(from, start, route[0], share / 0.2);
        else if (share > 0.8) [x, y] = leaving(to, end, route?.at(-1), (1 - share) / 0.2);
        else {
          const aside = Math.min(count / 8, 5) * Math.sin(start);
          [x, y] = pointAlong(route, (share - 0.2) / 0.6);
          [x, y] = [x + aside * Math.cos(3 * start), y + aside];
        }
        // Specks are squares, which cost far less than circles and look the same.
        if (size * this.zoom < 4) pen.fillRect(x - size / 2, y - size / 2, size, size);
        else pen.roundRect(x - size / 2, y - size / 2, size, size, size);
      }
      pen.fill();
    }
  }
}
