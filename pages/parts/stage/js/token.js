// A token that hops without end on a drawing while the chain is edited under it. Python gives each
// row's running sums and the exact shares; only the random number is drawn here.

import { Bars } from "../web/bars.js";
import { Canvas } from "../web/canvas.js";
import { add, reducedMotion, set } from "../web/dom.js";
import { PLAY_ICON } from "../web/player.js";

const HOPS_A_SECOND = { "1×": 1.2, "5×": 6, "50×": 60, "1,000×": 1200 };

export class Token {
  constructor(root, lights) {
    Object.assign(this, { root, lights, canvas: new Canvas(lights) });
    this.transport = add(root, "div", { className: "transport" });
    this.button = add(this.transport, "button", { type: "button", className: "play", innerHTML: PLAY_ICON });
    this.word = add(this.button, "span", { textContent: "Run" });
    this.button.onclick = () => this.run(!this.isRunning);
    this.speed = add(this.transport, "select", { ariaLabel: "Speed", hidden: true });
    for (const [textContent, value] of Object.entries(HOPS_A_SECOND)) add(this.speed, "option", { textContent, value });
    add(this.transport, "p", { className: "hint running", textContent: "Change any number as it runs. Click a state to put the token there." });
    this.bars = new Bars(root);
    this.bars.panel.classList.add("upright");
    this.bars.panel.hidden = true;
  }

  close() {
    cancelAnimationFrame(this.request);
  }

  fit() {
    if (this.isRunning) this.canvas.fit();
  }

  // `chain` is absent while the drawing is unfinished, and the token then waits.
  update(chain) {
    this.chain = chain;
    const text = this.isRunning && this.described();
    this.button.hidden = !chain && !this.isRunning;
    if (!chain || !this.isRunning || text === this.text) return;
    this.text = text;
    if (chain.rows.length !== this.visits.length) this.moveTo(Math.min(this.to, chain.rows.length - 1));
    else this.countAfresh();
  }

  described() {
    return JSON.stringify([this.chain, this.lights.outline.nodes.map((node) => node.name)]);
  }

  run(isRunning) {
    this.close();
    this.isRunning = isRunning;
    this.root.classList.toggle("playing", isRunning);
    this.word.textContent = isRunning ? "Stop" : "Run";
    this.bars.panel.hidden = this.speed.hidden = !isRunning;
    this.canvas.clear();
    if (!isRunning) return this.update(this.chain);
    this.text = this.described();
    this.moveTo(this.chain.start);
    this.fit();
    let before;
    const tick = (now) => {
      if (this.chain) this.advance(Math.min(now - (before ?? now), 100) / 1000);
      else this.canvas.clear();
      before = now;
      this.request = requestAnimationFrame(tick);
    };
    this.request = requestAnimationFrame(tick);
  }

  moveTo(node) {
    if (!this.chain) return;
    Object.assign(this, { from: -1, to: node, part: 0.75 });
    this.countAfresh();
  }

  // Visits under other probabilities say nothing about these.
  countAfresh() {
    Object.assign(this, { visits: this.chain.rows.map(() => 0), hops: 0 });
    this.bars.list(this.lights.outline.nodes.map((node, at) => ({ ...node, at })), "", this.chain.scale);
  }

  advance(seconds) {
    const { rows, shares, classes } = this.chain;
    for (this.part += seconds * this.speed.value; this.part >= 1; this.part--) {
      this.visits[this.to]++;
      this.hops++;
      const uniform = Math.random();
      const row = rows[(this.from = this.to)];
      [this.to] = row.find(([, sum]) => sum > uniform) ?? row.at(-1);
    }
    this.canvas.clear();
    const glides = this.speed.value < 30 && !reducedMotion.matches;
    this.canvas.hop(glides ? this.from : -1, this.to, null, glides ? this.part : 1);
    const seen = this.visits.map((count) => count / (this.hops || 1));
    const exact = shares[this.to] > 0 && shares.map((share, at) => (classes[at] === classes[this.to] ? share : 0));
    this.bars.show(seen, seen, exact);
    const marks = exact ? "the line marks the exact long-run share" : "the long run has not begun";
    set(this.bars.key, { textContent: `Simulated share of ${this.hops.toLocaleString("en")} visits since the last change; ${marks}` });
  }
}
