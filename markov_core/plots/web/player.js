// Plays a film that Python made (`plots/diagram/film.py`) over the diagram's SVG. It only draws.

import { Bars } from "./bars.js";
import { Canvas } from "./canvas.js";
import { PNG_SCALE, PRINTED, addSaving, clamp, ease, fileName, fillScreen, follow, mix, reducedMotion, set } from "./dom.js";
import { Lights } from "./lights.js";

const SECONDS_PER_STEP = 0.9;
const LEAST_PRESENTED = 300;
const SPEEDS = [0.5, 1, 2, 4, 10, 50];

const icon = (paths) => `<svg viewBox="0 0 16 16" aria-hidden="true">${paths}</svg>`;
export const PLAY_ICON = icon('<path class="go" d="M4 2l10 6-10 6z"/><path class="stop" d="M3 2h4v12H3zM9 2h4v12H9z"/>');
const PLAYER_MARKUP = `
  <div class="screen">
    <div class="window"><div class="stage"><div class="picture" role="img" aria-label="Transition diagram"></div></div></div>
    <div class="panels"></div>
  </div>
  <div class="transport">
    <button class="play" type="button" aria-label="Play" title="Play or pause (Space)">${PLAY_ICON}</button>
    <button class="back" type="button" aria-label="Step back" title="Step back (←)">
      ${icon('<path d="M3 3h2v10H3zM13 3v10L6 8z"/>')}
    </button>
    <button class="forward" type="button" aria-label="Step forward" title="Step forward (→)">
      ${icon('<path d="M11 3h2v10h-2zM3 3v10l7-5z"/>')}
    </button>
    <input class="scrubber" type="range" min="0" step="1" aria-label="Position">
    <select class="speed" aria-label="Speed" title="Speed (+ and −)">
      ${SPEEDS.map((speed) => `<option value="${speed}" ${speed === 1 ? "selected" : ""}>${speed}×</option>`).join("")}
    </select>
    <output class="status"></output>
  </div>`;

// `time` counts frames of the film, with a fraction during a move.
export class Player {
  // A page with a server can hear `onPause(step)`, and move a state on `onDrag(node, spot, first)`.
  constructor(root, { onPause, onDrag } = {}) {
    Object.assign(this, { root, onPause, shown: {}, time: 0 });
    Object.assign(root, { innerHTML: PLAYER_MARKUP, role: "group", tabIndex: 0 }).classList.add("player");
    for (const name of ["play", "scrubber", "speed", "status", "stage"]) this[name] = this.find(name);
    this.lights = new Lights(this.stage);
    this.canvas = new Canvas(this.lights);
    [this.bars, this.endings] = [new Bars(this.find("panels")), new Bars(this.find("panels"))];
    this.endings.panel.classList.add("upright", "endings");
    addSaving(this.find("transport"), (format) => this.save(format));
    this.play.onclick = () => this.toggle();
    this.find("back").onclick = () => this.jump(Math.ceil(this.time) - 1);
    this.find("forward").onclick = () => this.forward();
    this.scrubber.oninput = () => this.seek(this.scrubber.valueAsNumber);
    this.scrubber.onchange = () => this.rest();
    root.onkeydown = (event) => this.press(event);
    if (onDrag) this.stage.onpointerdown = (event) => this.drag(event, onDrag);
    root.classList.toggle("movable", Boolean(onDrag));
    this.observer = new ResizeObserver(() => this.fit());
    this.observer.observe(this.stage);
  }

  find(name) {
    return this.root.querySelector(`.${name}`);
  }

  close() {
    this.halt();
    this.observer.disconnect();
    this.lights.close();
  }

  // `picture` and `film` are JSON text, which can be compared at a glance.
  show(data) {
    const changed = (name) => data[name] !== this.shown[name];
    if (!this.lights.held) {
      const least = fillScreen(this.root, 50) ? LEAST_PRESENTED : data.height;
      this.root.style.setProperty("--height", `${least}px`);
    }
    this.root.ariaLabel = `${data.alt}. Space plays and pauses; the arrow keys step.`;
    if (changed("picture")) this.loadPicture(JSON.parse(data.picture));
    if (changed("film")) this.film = JSON.parse(data.film);
    if (changed("film") || changed("picture")) this.listBars();
    this.last = this.scrubber.max = this.film.steps.length - 1;
    // A film that is playing goes on when its chain changes. Nor may a step that the player itself
    // reported pull it back there.
    if ((changed("film") && !this.playing) || (changed("step") && data.step !== this.reported)) {
      this.time = Math.max(this.film.steps.findLastIndex((step) => step <= data.step), 0);
      this.reported = undefined;
      this.halt();
    }
    this.time = Math.min(this.time, this.last);
    this.shown = data;
    this.fit();
  }

  loadPicture(picture) {
    this.picture = picture;
    this.find("picture").innerHTML = picture.markup; // Python has escaped every name in it.
    const [, , width, height] = picture.frame;
    if (!this.lights.held) {
      // The frame stays put under a drag. A small picture is padded, so that it is not blown up.
      const padding = Math.max(420 - width, 0) / 2;
      this.view = [picture.frame[0] - padding, picture.frame[1], width + 2 * padding, height];
      this.root.classList.toggle("flat", width > 3.3 * height && picture.nodes.length > 3);
      this.bars.panel.classList.toggle("upright", this.root.classList.contains("flat"));
      this.root.style.setProperty("--aspect", height / this.view[2]);
      this.root.style.setProperty("--least-height", `${height * picture.leastZoom}px`);
      this.stage.style.minWidth = `${this.view[2] * picture.leastZoom}px`;
    }
    this.find("picture svg").setAttribute("viewBox", this.view.join(" "));
    this.lights.load(picture, this.view);
  }

  // The diagram alone, without what moves on it.
  async save(format) {
    const svg = new DOMParser().parseFromString(this.picture.markup, "image/svg+xml").documentElement;
    Object.assign(svg.style, { color: PRINTED.ink, background: PRINTED.paper });
    let href = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
    if (format === "png") {
      const image = Object.assign(new Image(), { src: href });
      await image.decode();
      const size = { width: PNG_SCALE * image.width, height: PNG_SCALE * image.height };
      const canvas = Object.assign(document.createElement("canvas"), size);
      canvas.getContext("2d").drawImage(image, 0, 0, size.width, size.height);
      href = canvas.toDataURL();
    }
    Object.assign(document.createElement("a"), { href, download: `${fileName(this.shown.alt)}.${format}` }).click();
  }

  listBars() {
    const { listed, key, scale, endings } = this.film;
    this.bars.list(listed.map((at) => ({ ...this.lights.outline.nodes[at], at })), key, scale);
    this.endings.panel.hidden = !endings;
    const bins = endings?.names.map((name, at) => ({ name, colour: "#7f8794", at }));
    if (endings) this.endings.list(bins, endings.key, endings.scale);
  }

  fit() {
    if (!this.film) return;
    const frame = this.find("window");
    frame.tabIndex = frame.scrollWidth > frame.clientWidth ? 0 : -1;
    this.canvas.fit();
    this.draw();
  }

  drag(down, onDrag) {
    const { lights } = this;
    const { node } = lights.pick(down);
    if (node === undefined) return;
    const [home, grip] = [lights.outline.nodes[node].centre, lights.spot(down)];
    follow(this.stage, down, {
      move: (event) => {
        onDrag(node, lights.spot(event).map((at, axis) => home[axis] + at - grip[axis]), !lights.held);
        lights.held = true;
      },
      end: () => {
        lights.held = false;
        this.loadPicture(this.picture);
        this.fit();
      },
    });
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
    this.run(Infinity, true);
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
    this.reported = this.film.steps[this.time];
    this.onPause?.(this.reported);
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
      if (this.time >= Math.min(goal, this.last)) return this.jump(goal);
      this.draw();
      this.request = requestAnimationFrame(tick);
    };
    this.request = requestAnimationFrame(tick);
  }

  draw() {
    const { film, canvas } = this;
    const frame = Math.ceil(this.time);
    const previous = Math.max(frame - 1, 0);
    const adjacent = film.steps[frame] === film.steps[previous] + 1;
    const part = reducedMotion.matches || !adjacent ? 1 : 1 + this.time - frame;
    const between = (rows) => rows[frame].map((share, node) => mix(rows[previous][node], share, ease(part)));
    const [before, after, lengths] = [film.shares[previous], film.shares[frame], between(film.shares)];
    canvas.clear();
    if (film.moves) canvas.crowd(film.moves[frame], film.walkers, part);
    else if (!film.path) canvas.flow(before, lengths, part, film.scale);
    else canvas.hop(adjacent ? film.path[previous] : -1, film.path[frame], film.rejected[frame], part);
    this.bars.show(lengths, after, film.exact ? between(film.exact) : film.targets);
    if (film.endings) {
      // Bins fill in order, so the share that has ended by now says how full each is.
      const { ended, shares, earlier, exact } = film.endings;
      const now = mix(ended[previous], ended[frame], ease(part));
      this.endings.show(shares.map((share, bin) => clamp(now - earlier[bin], 0, share)), null, exact);
    }
    set(this.status, { textContent: film.captions[frame] });
    set(this.scrubber, { ariaValueText: film.captions[frame], value: `${frame}` });
  }
}
