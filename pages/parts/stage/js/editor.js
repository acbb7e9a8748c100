// The field that opens on a drawing, for a state's name or an arrow's number.

import { add, clamp } from "../web/dom.js";

export class Editor {
  constructor(holder, svg) {
    Object.assign(this, { holder, svg });
    this.box = add(holder, "div", { className: "editor", hidden: true });
    this.field = add(this.box, "input", { autocomplete: "off", autocapitalize: "off", spellcheck: false, enterKeyHint: "done" });
    const button = (textContent, label, onclick) => {
      const onmousedown = (event) => event.preventDefault(); // The field keeps the focus.
      return add(this.box, "button", { type: "button", textContent, title: label, ariaLabel: label, onclick, onmousedown });
    };
    this.loop = button("↻", "Add a loop", () => this.finish()?.onLoop());
    button("✕", "Remove", () => this.cancel()?.onRemove());
    this.box.addEventListener("focusout", (event) => this.holds(event.relatedTarget) || this.finish());
    this.field.oninput = () => (this.isTouched = true);
    this.field.onkeydown = (event) => this.press(event);
  }

  holds(element) {
    return this.box.contains(element);
  }

  // `job` has a `label`, perhaps a `text` and a `hint`, and `onType`, `onRemove` and perhaps `onLoop`.
  open(spot, job) {
    Object.assign(this, { job, isTouched: false });
    const { x, y } = new DOMPoint(...spot).matrixTransform(this.svg.getScreenCTM());
    const { left, top, width, height } = this.holder.getBoundingClientRect();
    this.loop.hidden = !job.onLoop;
    this.box.hidden = false;
    const { offsetWidth, offsetHeight } = this.box;
    this.box.style.left = `${clamp(x - left - this.field.offsetWidth / 2, 0, width - offsetWidth)}px`;
    this.box.style.top = `${clamp(y - top - offsetHeight / 2, 0, height - offsetHeight)}px`;
    Object.assign(this.field, { value: job.text ?? "", placeholder: job.hint ?? "", ariaLabel: job.label });
    this.field.focus({ preventScroll: true });
    this.field.select();
  }

  press(event) {
    const { selectionStart, selectionEnd, value } = this.field;
    const isFresh = !this.isTouched && selectionEnd - selectionStart === value.length;
    if (event.key === "Enter" && !event.isComposing) this.finish();
    else if (event.key === "Escape") this.cancel();
    else if (event.key === "Delete" && isFresh) this.cancel().onRemove();
  }

  cancel() {
    const { job } = this;
    this.job = null;
    this.box.hidden = true;
    return job;
  }

  finish() {
    const job = this.cancel();
    if (job && this.field.value !== (job.text ?? "")) job.onType(this.field.value);
    return job;
  }
}
