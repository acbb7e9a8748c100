// The player on a page, which reports where it paused and where states are dragged.

import { add } from "../web/dom.js";
import { Player } from "../web/player.js";

export default class extends Player {
  constructor(root, link) {
    let gesture;
    super(root, {
      onPause: (step) => link.send({ step }),
      onDrag(node, spot, first) {
        if (first) gesture = link.gesture();
        link.stream({ node, spot, gesture });
      },
    });
    this.link = link;
    add(this.find("transport"), "button", {
      type: "button",
      className: "quiet",
      textContent: "Lay out again",
      title: "Drag a state to move it on every page",
      onclick: () => link.send({ lay_out: true }),
    });
  }

  update(data) {
    // An answer to an earlier pause must not pull the player back there.
    this.show(this.link.isWaiting ? { ...data, step: this.shown.step } : data);
  }
}
