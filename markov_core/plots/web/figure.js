// A Plotly figure that is redrawn in place, takes the page's colours and saves itself.
// The page loads `Plotly` first.

import { PNG_SCALE, PRINTED, add, addSaving, fileName, fillScreen, theme } from "./dom.js";
import { Lights } from "./lights.js";

const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false };
const SMALLEST_ENLARGED = 300;
const RULE = "rgba(127,135,148,0.25)";

function dressed(layout, { ink, paper, font }) {
  const axis = { automargin: true, fixedrange: true, gridcolor: RULE, zerolinecolor: RULE, title: { standoff: 8 } };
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
    this.config = CONFIG;
    root.classList.add("live-figure");
    this.window = add(root, "div", { className: "window" });
    this.sheet = add(this.window, "div", { className: "sheet" });
    this.plot = add(this.sheet, "div", { className: "plot", role: "img" });
    this.lights = new Lights(this.sheet);
    addSaving(root, (format) => this.save(format));
    this.observer = new ResizeObserver(() => this.draw());
    this.observer.observe(this.sheet);
  }

  // `text` is the figure as JSON.
  show(text, alt) {
    this.plot.ariaLabel = this.alt = alt;
    if (text !== this.text) {
      this.text = text;
      this.figure = JSON.parse(text);
      const { meta = {}, ...layout } = this.figure.layout;
      meta.diagram &&= JSON.parse(meta.diagram);
      Object.assign(this, { meta, layout });
      this.root.classList.toggle("diagram", Boolean(meta.diagram));
    }
    this.resize();
    this.draw();
  }

  resize() {
    const { meta, layout, root } = this;
    root.style.setProperty("--height", `${layout.height ?? 340}px`);
    this.isPresenting = layout.height >= SMALLEST_ENLARGED && fillScreen(root, 56);
    // A figure that cannot be read any narrower scrolls sideways.
    this.sheet.style.minWidth = `${meta.least_width ?? 0}px`;
    if (!meta.diagram) return;
    const [, , width, height] = meta.diagram.frame;
    root.classList.toggle("strip", width > 3.3 * height);
    root.style.setProperty("--aspect", height / width);
    root.style.setProperty("--least-height", `${height * meta.diagram.leastZoom}px`);
  }

  // The part of a diagram to show in this many pixels: left, top, width and height.
  view(width, height, mostZoom = this.meta.diagram.mostZoom) {
    const { frame, leastZoom } = this.meta.diagram;
    const most = this.isPresenting ? 2.6 : mostZoom;
    const zoom = Math.max(Math.min(width / (frame[2] + 12), height / frame[3], most), leastZoom);
    const size = [width / zoom, height / zoom];
    return [...size.map((length, axis) => frame[axis] + (frame[axis + 2] - length) / 2), ...size];
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.sheet;
    const look = theme(this.root);
    const wanted = [this.text, width, height, look.ink];
    if (!this.text || !width || wanted.every((part, at) => part === this.drawn?.[at])) return;
    this.drawn = wanted;
    this.window.tabIndex = width > this.window.clientWidth ? 0 : -1;
    // Plotly writes into the layout that it is given.
    const layout = structuredClone({ ...dressed(this.layout, look), width, height });
    if (this.meta.diagram) {
      const view = this.view(width, height);
      const [left, top, across, down] = view;
      layout.xaxis.range = [left, left + across];
      Object.assign(layout.yaxis, { range: [-top - down, -top], scaleanchor: false });
      this.lights.load(this.meta.diagram, view);
    } else if (this.lights.outline) this.lights.load({ nodes: [], edges: [] }, [0, 0, 1, 1]);
    this.drawing = Plotly.react(this.plot, this.figure.data, layout, this.config);
  }

  save(format) {
    const { data, layout } = JSON.parse(this.text);
    const filename = fileName(this.alt);
    const { clientWidth: width, clientHeight: height } = this.sheet;
    const printed = { ...dressed(layout, PRINTED), paper_bgcolor: PRINTED.paper };
    const scale = format === "png" ? PNG_SCALE : 1;
    Plotly.downloadImage({ data, layout: printed }, { format, filename, width, height, scale });
  }

  close() {
    this.observer.disconnect();
    this.lights.close();
    // Plotly throws if a plot is purged while it is still being drawn.
    Promise.allSettled([this.drawing]).then(() => Plotly.purge(this.plot));
  }
}
