// Plays a film that Python made (`markov_core/plots/film.py`) over the diagram's SVG.
// It only draws, and reports where it paused and where a node was dropped.

const SECONDS_PER_STEP = 0.9;
const DOTS = 90; // How many dots the whole probability is split into.
const REJECTED = "#d53030";

const players = new WeakMap();
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const clamp = (x, least, most) => Math.min(Math.max(x, least), most);
const mix = (a, b, share) => a + (b - a) * share;
const ease = (t) => t * t * (3 - 2 * t);
const percent = (share) => `${(100 * share).toFixed(share < 0.01 && share > 0 ? 2 : 1)}%`;

function pointAlong(route, share) {
  const at = clamp(share, 0, 0.9999) * (route.length - 1);
  const [from, to] = route.slice(Math.floor(at));
  return [mix(from[0], to[0], at % 1), mix(from[1], to[1], at % 1)];
}

function element(parent, className) {
  return parent.appendChild(Object.assign(document.createElement("div"), { className }));
}

// The diagram, with a canvas over it for whatever moves.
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
    Object.assign(this.pen, { fillStyle: colour, globalAlpha: 1 });
    this.pen.fill();
  }

  // The token, `part` of the way from one node to the next. A rejected move turns back.
  hop(from, to, rejected, part, ink) {
    const aim = rejected ?? to;
    const travel = ease(clamp((part - 0.1) / 0.8, 0, 1));
    this.ring(from, 3, 4, ink, clamp(1 - 4 * part, 0, 1));
    this.ring(to, 3, 4, ink, clamp(4 * part - 3, 0, 1));
    if (from < 0 || aim < 0) return;
    const route = this.route(from, aim);
    this.line(route, rejected === null ? this.nodes[from].colour : REJECTED, 11, 0.35);
    if (rejected !== null && travel >= 0.5) {
      const [x, y] = pointAlong(route, 0.7);
      for (const s of [7, -7]) this.line([[x - 7, y - s], [x + 7, y + s]], REJECTED, 4, 1);
    }
    const reached = rejected === null ? travel : 0.7 * (1 - Math.abs(2 * travel - 1));
    if (part < 1) this.dot(pointAlong(route, reached), 9, ink);
  }

  // Halos whose areas are the probabilities, and dots for what is moving along each arrow.
  flow(before, now, part) {
    now.forEach((share, node) => {
      const width = this.radius * (Math.sqrt(1 + 2 * share) - 1);
      this.ring(node, 0, width, this.nodes[node].colour, 0.3);
    });
    if (part === 1) return;
    for (const { from, weight, route } of this.edges) {
      const dots = before[from] * weight * DOTS;
      for (let dot = 0; dot < dots - 0.02; dot++) {
        const share = (part - (0.45 * (dot + 0.5)) / Math.ceil(dots)) / 0.55;
        if (share <= 0 || share >= 1) continue;
        const [x, y] = pointAlong(route, share);
        const scatter = Math.min(dots / 4, 5); // A crowd spreads out, so that its size shows.
        const point = [x + scatter * Math.cos(2.4 * dot), y + scatter * Math.sin(2.4 * dot)];
        this.dot(point, 4.5 * Math.sqrt(Math.min(dots - dot, 1)), this.nodes[from].colour);
      }
    }
  }
}

// A bar a state, with a mark at the value that it should approach.
class Bars {
  constructor(holder, film, nodes) {
    holder.replaceChildren();
    holder.style.setProperty("--rows", film.listed.length);
    this.scale = film.scale;
    this.rows = film.listed.map((node) => {
      const { name, colour } = nodes[node];
      Object.assign(element(holder, "name"), { textContent: name, title: name });
      const track = element(holder, "track");
      const fill = element(track, "fill");
      fill.style.background = colour;
      if (film.targets) {
        element(track, "mark").style.left = `${(100 * film.targets[node]) / film.scale}%`;
        track.title = `Exact: ${percent(film.targets[node])}`;
      }
      return { node, fill, value: element(holder, "value") };
    });
  }

  show(lengths, numbers) {
    for (const { node, fill, value } of this.rows) {
      fill.style.transform = `scaleX(${Math.min(lengths[node] / this.scale, 1)})`;
      if (numbers !== this.numbers) value.textContent = percent(numbers[node]);
    }
    this.numbers = numbers;
  }
}

// `time` counts frames of the film, with a fraction during a move.
class Player {
  constructor(root) {
    this.root = root;
    this.sent = {};
    this.time = 0;
    const drop = (...where) => this.report("drag", ...where);
    this.stage = new Stage(root, () => this.draw(), drop);
    for (const name of ["play", "scrubber", "speed", "status"]) this[name] = this.find(name);
    this.play.onclick = () => this.toggle();
    this.find("back").onclick = () => this.jump(Math.ceil(this.time) - 1);
    this.find("forward").onclick = () => this.forward();
    this.scrubber.oninput = () => this.seek(this.scrubber.valueAsNumber);
    this.scrubber.onchange = () => this.rest();
    root.onkeydown = (event) => this.press(event);
  }

  find(name) {
    return this.root.querySelector(`.${name}`);
  }

  update(data, setStateValue) {
    const changed = (name) => data[name] !== this.sent[name];
    // The clock makes each report differ from the last, so that Python hears of it.
    this.report = (name, ...values) => setStateValue(name, [...values, Date.now()]);
    this.ink = getComputedStyle(this.root).color;
    this.root.style.setProperty("--height", `${data.height}px`);
    this.root.ariaLabel = data.alt;
    if (changed("picture")) {
      this.stage.load(JSON.parse(data.picture));
      this.root.style.setProperty("--aspect", this.stage.aspect);
    }
    if (changed("film")) {
      this.film = JSON.parse(data.film);
      this.last = this.scrubber.max = this.film.steps.length - 1;
      this.find("key").textContent = this.film.key;
    }
    if (changed("film") || changed("picture")) {
      this.bars = new Bars(this.find("bars"), this.film, this.stage.nodes);
    }
    if (changed("film") || (changed("step") && !data.echo)) {
      this.seek(this.film.steps.findLastIndex((step) => step <= data.step));
    }
    this.sent = data;
    this.draw();
  }

  press(event) {
    const pace = (by) => {
      this.speed.selectedIndex = clamp(this.speed.selectedIndex + by, 0, this.speed.length - 1);
    };
    const action = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.jump(Math.ceil(this.time) - 1),
      ArrowRight: () => this.forward(),
      Home: () => this.jump(0),
      End: () => this.jump(this.last),
      "+": () => pace(1),
      "=": () => pace(1),
      "-": () => pace(-1),
    }[event.key];
    const native = event.target === this.speed || (event.key === " " && event.target.type === "button");
    if (!action || native || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  toggle() {
    if (this.playing) return this.jump(Math.ceil(this.time));
    if (this.time >= this.last) this.time = 0;
    this.run(this.last, true);
  }

  forward() {
    this.seek(Math.ceil(this.time));
    if (reducedMotion.matches) this.jump(this.time + 1);
    else this.run(Math.min(this.time + 1, this.last), false);
  }

  jump(frame) {
    this.seek(frame);
    this.rest();
  }

  seek(frame) {
    this.time = clamp(frame, 0, this.last);
    this.halt();
    this.draw();
  }

  rest() {
    this.report("paused", this.film.steps[this.time]);
  }

  halt(playing = false) {
    cancelAnimationFrame(this.request);
    this.playing = playing;
    this.root.classList.toggle("playing", playing);
    this.play.ariaLabel = playing ? "Pause" : "Play";
    this.status.ariaLive = playing ? "off" : "polite";
  }

  run(goal, playing) {
    this.halt(playing);
    let before;
    const tick = (now) => {
      const seconds = Math.min(now - (before ?? now), 100) / 1000;
      before = now;
      this.time += (seconds * this.speed.value) / SECONDS_PER_STEP;
      if (this.time >= goal) return this.jump(goal);
      this.draw();
      this.request = requestAnimationFrame(tick);
    };
    this.request = requestAnimationFrame(tick);
  }

  draw() {
    const { film, stage } = this;
    const frame = Math.ceil(this.time);
    const previous = Math.max(frame - 1, 0);
    const adjacent = film.steps[frame] === film.steps[previous] + 1;
    const part = reducedMotion.matches || !adjacent ? 1 : 1 + this.time - frame;
    const [before, after] = [film.shares[previous], film.shares[frame]];
    const lengths = after.map((share, node) => mix(before[node], share, ease(part)));
    const rejected = film.rejected?.[frame] ?? null;
    stage.clear();
    if (!film.path) stage.flow(before, lengths, part);
    else stage.hop(adjacent ? film.path[previous] : -1, film.path[frame], rejected, part, this.ink);
    this.bars.show(lengths, after);
    if (this.status.textContent !== film.captions[frame]) {
      this.status.textContent = this.scrubber.ariaValueText = film.captions[frame];
    }
    this.scrubber.value = frame;
  }
}

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".player");
  if (!players.has(root)) players.set(root, new Player(root));
  const player = players.get(root);
  player.update(data, setStateValue);
  return () => {
    player.halt();
    player.stage.observer.disconnect();
    players.delete(root);
  };
}
