// Plotly's own script, fetched once, by the first part that draws a figure.

import { add } from "../web/dom.js";

export const ready = new Promise((onload, onerror) => {
  add(document.head, "script", { src: new URL("../plotly.js", import.meta.url), onload, onerror });
});
