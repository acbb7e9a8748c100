// Small helpers that every script shares.

export const clamp = (x, least, most) => Math.min(Math.max(x, least), most);
export const mix = (a, b, share) => a + (b - a) * share;
export const ease = (t) => t * t * (3 - 2 * t);
export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

// A new last child. Users' text goes in by `textContent` or `value`, never as markup.
export function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

export function addShape(parent, tag, attributes = {}) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return parent.appendChild(shape);
}

// Writes only what differs, since a write makes the browser lay the page out again.
export function set(element, properties) {
  for (const [name, value] of Object.entries(properties)) {
    if (element[name] !== value) element[name] = value;
  }
}

// Gives `parent` this many children, keeping those that it has, so that none loses the focus.
export function children(parent, count, make) {
  while (parent.children.length > count) parent.lastElementChild.remove();
  while (parent.children.length < count) make(parent, parent.children.length);
  return [...parent.children];
}

export function theme(element) {
  const style = getComputedStyle(element);
  const paper = style.getPropertyValue("--st-background-color") || "#ffffff";
  return { ink: style.color, paper, font: style.fontFamily };
}

// Files are dark ink on white whatever the theme, since they go into documents.
export const PRINTED = { ink: "#1c2026", paper: "#ffffff", font: "Helvetica, Arial, sans-serif" };
export const PNG_SCALE = 3;
export const fileName = (alt) => alt.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.slice(0, 6).join("-") ?? "figure";

// Buttons that call `save` with "png" or "svg".
export function addSaving(parent, save) {
  const saving = add(parent, "div", { className: "saving" });
  for (const format of ["png", "svg"]) {
    const name = format.toUpperCase();
    const label = `Save as ${name}`;
    add(saving, "button", { type: "button", textContent: name, title: label, ariaLabel: label, onclick: () => save(format) });
  }
}

// At the projector, where the page sets `--presenting`, a picture may take the rest of the screen
// but for the pixels `below` it. Says whether it may.
export function fillScreen(element, below) {
  if (!getComputedStyle(element).getPropertyValue("--presenting")) {
    element.style.setProperty("--room", "0px");
    return false;
  }
  let top = element.getBoundingClientRect().top;
  for (let holder = element; holder; holder = holder.parentElement) top += holder.scrollTop;
  element.style.setProperty("--room", `${Math.round(innerHeight - top - below)}px`);
  return true;
}

// Follows a pressed pointer until it lifts. A press that barely moves is a tap, not a drag.
export function follow(holder, down, { move, end }) {
  const slack = down.pointerType === "touch" ? 9 : 4;
  const listening = new AbortController();
  const on = (type, handle) =>
    holder.addEventListener(type, (event) => event.pointerId === down.pointerId && handle(event), listening);
  let dragged = false;
  holder.setPointerCapture(down.pointerId);
  on("pointermove", (event) => {
    dragged ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > slack;
    if (dragged) move?.(event);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    on(type, (event) => {
      listening.abort();
      end?.(event, { dragged, cancelled: type === "pointercancel" });
    });
  }
}

// Grids and diagrams tell each other which state or arrow is pointed at, by the states' names.
export const pointing = new EventTarget();

export function point(from = null, to = null) {
  pointing.dispatchEvent(new CustomEvent("point", { detail: { from, to } }));
}
