// The diagram, with a canvas over it for whatever moves. `player.py` joins this to `player.js`.

const DOTS = 60; // How many dots carry a full bar's worth of probability.
const REJECTED = "#d53030";

const clamp = (x, least, most) => Math.min(Math.max(x, least), most);
const mix = (a, b, share) => a + (b - a) * share;
const ease = (t) => t * t * (3 - 2 * t);

function pointAlong(route, share) {
  const at = clamp(share, 0, 0.9999) * (route.length - 1);
  const [from, to] = route.slice(Math.floor(at));
  return [mix(from[0], to[0], at % 1), mix(from[1], to[1], at % 1)];
}

class Stage {
  constructor(root, onChange, onDrop) {
    this.holder = root.querySelector(".picture");
    this.canvas = root.querySelector("canvas");
    this.pen = this.canvas.getContext("2d");
    Object.assign(this, { onChange, onDrop });
    this.observer = new ResizeObserver(() => {
      this.fit();
      onChange();
    });
    this.observer.observe(this.holder);
  }

  load(picture) {
    Object.assign(this, picture);
    this.holder.innerHTML = picture.markup; // Python has escaped every name in it.
    this.svg = this.holder.firstElementChild;
    this.svg.style.maxWidth = `${picture.mostWidth}px`;
    this.routes = new Map(picture.edges.map((edge) => [`${edge.from} ${edge.to}`, edge.route]));
    this.svg.querySelectorAll(".node").forEach((group, node) => {
      group.onpointerdown = (event) => this.drag(group, node, event);
    });
    this.loose = [];
    this.fit();
  }

  // Give the canvas the SVG's coordinates.
  fit() {
    const box = this.canvas.getBoundingClientRect();
    const view = this.svg.getScreenCTM();
    if (!view) return;
    this.canvas.width = box.width * devicePixelRatio;
    this.canvas.height = box.height * devicePixelRatio;
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.transform(view.a, 0, 0, view.d, view.e - box.left, view.f - box.top);
    this.pen.lineCap = this.pen.lineJoin = "round";
  }

  drag(group, node, down) {
    const box = this.holder.getBoundingClientRect();
    const toPicture = this.svg.getScreenCTM().inverse();
    const spot = ({ clientX: x, clientY: y }) =>
      new DOMPoint(clamp(x, box.left, box.right), clamp(y, box.top, box.bottom)).matrixTransform(toPicture);
    const [x, y] = this.nodes[node].centre;
    const home = (group.home ??= [x, y]);
    group.setPointerCapture(down.pointerId);
    group.onpointermove = (move) => {
      const centre = [x + spot(move).x - spot(down).x, y + spot(move).y - spot(down).y];
      this.nodes[node].centre = centre;
      group.setAttribute("transform", `translate(${centre[0] - home[0]} ${centre[1] - home[1]})`);
      this.loose = this.edges.filter(({ from, to }) => from === node || to === node);
      this.svg.querySelectorAll(".edge").forEach((shape, at) => {
        shape.classList.toggle("loose", this.loose.includes(this.edges[at]));
      });
      this.onChange();
    };
    group.onlostpointercapture = () => {
      group.onpointermove = null;
      if (this.loose.length) this.onDrop(node, ...this.nodes[node].centre);
    };
  }

  clear() {
    this.pen.save();
    this.pen.resetTransform();
    this.pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
    this.pen.restore();
    for (const { from, to } of this.loose) this.line(this.chord(from, to), "#7f8794", 1.5, 1);
  }

  chord(from, to) {
    const ends = [this.nodes[from].centre, this.nodes[to].centre];
    const rim = this.radius / Math.hypot(ends[1][0] - ends[0][0], ends[1][1] - ends[0][1]);
    return [pointAlong(ends, Math.min(rim, 0.5)), pointAlong(ends, Math.max(1 - rim, 0.5))];
  }

  // A move whose arrow is hidden goes straight.
  route(from, to) {
    return this.routes.get(`${from} ${to}`) ?? this.chord(from, to);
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
}
