// The triangle of distributions, in which a press or a drag places the start.

import { follow } from "../web/dom.js";
import { Figure } from "../web/figure.js";

export { ready } from "./plotly.js";

export default class extends Figure {
  constructor(root, link) {
    super(root);
    root.classList.add("triangle");
    this.sheet.onpointerdown = (down) => {
      if (down.button !== 0 || !this.isInside(down)) return;
      const gesture = link.gesture();
      const move = (event) => link.stream({ spot: this.lights.spot(event), gesture });
      move(down);
      follow(this.sheet, down, { move, end: () => link.flush() });
    };
    const holdPage = (event) => this.isInside(event.touches[0]) && event.preventDefault();
    this.sheet.addEventListener("touchstart", holdPage, { passive: false });
  }

  isInside(event) {
    const [x, y] = this.lights.spot(event);
    return y < 0.06 && -y < Math.sqrt(3) * Math.min(x, 1 - x) + 0.12;
  }

  update({ figure, alt }) {
    this.show(figure, alt);
    this.lights.svg.setAttribute("viewBox", this.meta.view.join(" "));
  }
}
