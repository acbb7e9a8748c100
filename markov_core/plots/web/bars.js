// A row of bars that grow, each with a mark at the exact value that it should approach.

import { add, children, set } from "./dom.js";

export const percent = (share) => `${(100 * share).toFixed(share < 0.01 && share > 0 ? 2 : 1)}%`;

export class Bars {
  constructor(parent) {
    this.panel = add(parent, "div", { className: "bar-panel" });
    this.key = add(this.panel, "p", { className: "key" });
    this.holder = add(this.panel, "div", { className: "bars" });
  }

  // Each row has a `name`, a `colour`, and the place `at` which `show` finds its values.
  list(rows, key, scale) {
    this.scale = scale;
    set(this.key, { textContent: key });
    this.holder.style.setProperty("--rows", rows.length);
    this.holder.classList.toggle("many", rows.length > 14);
    const make = (holder) => {
      const bar = add(holder, "div", { className: "bar" });
      for (const className of ["name", "track", "value"]) add(bar, "div", { className });
      for (const className of ["fill", "mark"]) add(bar.children[1], "div", { className });
    };
    this.rows = children(this.holder, rows.length, make).map((bar, row) => {
      const [name, track, value] = bar.children;
      const [fill, mark] = track.children;
      set(name, { textContent: rows[row].name, title: rows[row].name });
      fill.style.background = rows[row].colour;
      return { at: rows[row].at, track, fill, mark, value };
    });
  }

  show(lengths, numbers, marks) {
    const scaled = (share) => Math.min(share / this.scale, 1).toFixed(3);
    for (const { at, track, fill, mark, value } of this.rows) {
      fill.style.setProperty("--length", scaled(lengths[at]));
      set(mark, { hidden: !marks });
      if (marks) mark.style.setProperty("--length", scaled(marks[at]));
      set(track, { title: marks ? `Exact: ${percent(marks[at])}` : "" });
      set(value, { textContent: numbers ? percent(numbers[at]) : "" });
    }
  }
}
