// Starts the figures and players of a self-contained page.

import { Figure } from "./figure.js";
import { Player } from "./player.js";

for (const root of document.querySelectorAll("[data-figure]")) {
  const { figure, alt } = JSON.parse(root.dataset.figure);
  const live = new Figure(root);
  live.show(figure, alt);
  // A static plot is drawn at once. A live Sankey would still be gliding into place.
  matchMedia("print").addEventListener("change", ({ matches }) => {
    Object.assign(live, { config: { ...live.config, staticPlot: matches }, drawn: null }).draw();
  });
}
for (const root of document.querySelectorAll("[data-player]")) {
  new Player(root).show(JSON.parse(root.dataset.player));
}
