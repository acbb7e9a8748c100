// A slider that reports while it is held, with its number in a field that can be typed in.

import { add, set } from "../web/dom.js";

export default class {
  constructor(root, link) {
    Object.assign(this, { root, link });
    root.classList.add("live-slider");
    this.label = add(root, "span", { className: "name" });
    this.range = add(root, "input", { type: "range" });
    this.number = add(root, "input", { type: "text", inputMode: "decimal", autocomplete: "off" });
    this.refusal = add(root, "p", { className: "refusal", role: "alert" });
    this.range.onpointerdown = () => (this.drag = link.gesture());
    this.range.onpointerup = this.range.onpointercancel = () => this.release();
    this.range.onkeydown = (event) => event.repeat || (this.keys = link.gesture());
    this.range.oninput = () => {
      this.write(this.range.valueAsNumber);
      link.stream({ value: this.range.valueAsNumber, gesture: this.drag ?? this.keys ?? link.gesture() });
    };
    this.number.onfocus = () => this.number.select();
    this.number.onchange = () => link.send({ text: (this.written = this.number.value) });
  }

  release() {
    this.drag = this.keys = undefined;
    this.link.flush();
    if (!this.link.isWaiting) this.update(this.data);
  }

  write(value) {
    const name = (this.range.ariaValueText = this.data.names[value] ?? null);
    this.number.value = this.written = name ?? String(Number(value.toPrecision(value < 1000 ? 4 : 12)));
  }

  update(data) {
    const { label, value, least, most, step } = (this.data = data);
    this.root.classList.toggle("inline", data.inline);
    set(this.label, { textContent: label, title: data.help ?? label });
    set(this.range, { min: `${least}`, max: `${most}`, step: `${step}`, ariaLabel: label });
    set(this.number, { ariaLabel: `${label}, as a number`, readOnly: data.names.length > 0 });
    set(this.refusal, { textContent: data.heard.refusal });
    // An answer to an earlier value must not pull the slider from under the hand.
    if (this.link.isWaiting || this.drag) return;
    this.range.value = value;
    if (this.number.value === (this.written ?? "")) this.write(value);
  }
}
