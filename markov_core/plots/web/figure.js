// A Plotly figure that is redrawn in place, takes the page's colours and saves itself.
// The page loads `Plotly` first.

import { add, theme } from "./dom.js";

const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false };
const PRINTED = { ink: "#1c2026", paper: "#ffffff", font: "Helvetica, Arial, sans-serif" };
const RULE = "rgba(127,135,148,0.25)";

function dressed(layout, { ink, paper, font }) {
  const axis = { automargin: true, gridcolor: RULE, zerolinecolor: RULE, title: { standoff: 8 } };
  const defaults = {
    font: { color: ink, family: font, size: 13 },
    hoverlabel: { bgcolor: paper, bordercolor: RULE, font: { color: ink, family: font } },
    xaxis: { ...axis, showgrid: false, zeroline: false },
    yaxis: axis,
    coloraxis: { colorbar: { outlinewidth: 0 } },
  };
  return { ...layout, template: { ...layout.template, layout: { ...layout.template?.layout, ...defaults } } };
}

export class Figure {
  constructor(root) {
    this.root = root;
    root.classList.add("live-figure");
    this.window = add(root, "div", { className: "window" });
    this.sheet = add(this.window, "div", { className: "sheet" });
    this.plot = add(this.sheet, "div", { className: "plot", role: "img" });
    const saving = add(root, "div", { className: "saving" });
    for (const format of ["png", "svg"]) {
      const name = format.toUpperCase();
      const label = `Save as ${name}`;
      const onclick = () => this.save(format);
      add(saving, "button", { type: "button", textContent: name, title: label, ariaLabel: label, onclick });
    }
    this.observer = new ResizeObserver(() => this.draw());
    this.observer.observe(this.sheet);
  }

  // `text` is the figure as JSON.
  show(text, alt) {
    this.plot.ariaLabel = this.alt = alt;
    if (text !== this.text) {
      this.text = text;
      this.figure = JSON.parse(text);
      const { height = 340, meta } = this.figure.layout;
      this.root.style.setProperty("--height", `${height}px`);
      // A figure that cannot be read any narrower scrolls sideways.
      this.sheet.style.minWidth = `${meta?.least_width ?? 0}px`;
    }
    this.draw();
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.sheet;
    const look = theme(this.root);
    const wanted = [this.text, width, height, look.ink];
    if (!this.text || !width || wanted.every((part, at) => part === this.drawn?.[at])) return;
    this.drawn = wanted;
    this.window.tabIndex = width > this.window.clientWidth ? 0 : -1;
    // Plotly writes into the layout that it is given.
    const layout = structuredClone({ ...dressed(this.figure.layout, look), width, height });
    Plotly.react(this.plot, this.figure.data, layout, CONFIG);
  }

  // Dark ink on white whatever the theme, since the file goes into a document.
  save(format) {
    const { data, layout } = JSON.parse(this.text);
    const filename = this.alt.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.slice(0, 6).join("-") ?? "figure";
    const { clientWidth: width, clientHeight: height } = this.sheet;
    const printed = { ...dressed(layout, PRINTED), paper_bgcolor: PRINTED.paper };
    const scale = format === "png" ? 3 : 1;
    Plotly.downloadImage({ data, layout: printed }, { format, filename, width, height, scale });
  }

  close() {
    this.observer.disconnect();
    Plotly.purge(this.plot);
  }
}
