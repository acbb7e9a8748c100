// Plays a film that Python made (`markov_core/plots/film.py`) over the diagram's SVG.
// It only draws, and reports where it paused and where nodes should go.

const SECONDS_PER_STEP = 0.9;

const players = new WeakMap();
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const percent = (share) => `${(100 * share).toFixed(share < 0.01 && share > 0 ? 2 : 1)}%`;

function element(parent, className) {
  return parent.appendChild(Object.assign(document.createElement("div"), { className }));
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
    this.find("relayout").onclick = () => this.report("relayout");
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
    const style = getComputedStyle(this.root);
    this.stage.ink = style.color;
    this.stage.paper = style.getPropertyValue("--st-background-color");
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
    if (!film.path) stage.flow(before, lengths, part, film.scale);
    else stage.hop(adjacent ? film.path[previous] : -1, film.path[frame], rejected, part);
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
