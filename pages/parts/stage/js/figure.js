// A live figure on a page.

import { Figure } from "../web/figure.js";

export { ready } from "./plotly.js";

export default class extends Figure {
  update({ figure, alt }) {
    this.show(figure, alt);
  }
}
