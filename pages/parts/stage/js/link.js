// The one place that speaks to Streamlit. `component.py` is the other end.
//
// A part is a module whose default export is a class with `constructor(root, link)`, `update(data)`
// and perhaps `close()`. It sends numbered edits, which stay in the outbox until Python has
// acknowledged them, so none is lost to a quick hand, an interrupted run or a dropped connection.

import { add } from "../web/dom.js";

const RETRY_MILLISECONDS = 700;

const app = document.querySelector('[data-testid="stApp"]');
const isConnected = () => app.dataset.testConnectionState === "CONNECTED";
const isIdle = () => isConnected() && app.dataset.testScriptState === "notRunning";

const styled = new Promise((onload) => {
  add(document.head, "link", { rel: "stylesheet", href: new URL("../style.css", import.meta.url), onload });
});

const banner = add(document.body, "p", { className: "offline", role: "alert" });
new MutationObserver(() => {
  banner.textContent = isConnected()
    ? ""
    : "The connection has dropped. Keep this tab open: your edits will be sent when it is back.";
}).observe(app, { attributeFilter: ["data-test-connection-state"] });

// Streamlit sends on a timer. While a drag waits on one, redraws queue behind it, so that Python
// works on the next value while the browser draws the last.
let isDragging = false;

class Link {
  sender = Math.random().toString(36).slice(2);
  outbox = [];
  numbered = 0;
  posted = 0;
  posts = 0;
  gestures = 0;

  constructor(root) {
    this.root = root;
    // Two idle looks in a row, so that a restarted server has first been given the document.
    this.timer = setInterval(() => {
      this.idleLooks = this.isWaiting && isIdle() ? this.idleLooks + 1 : 0;
      if (this.idleLooks >= 2) this.post();
    }, RETRY_MILLISECONDS);
  }

  get isWaiting() {
    return this.outbox.length > 0;
  }

  // A name for the edits of one drag, which Undo takes back together.
  gesture() {
    return `${this.sender} ${++this.gestures}`;
  }

  // Goes at once, and so reaches Python before any click that follows it.
  send(edit) {
    isDragging = false;
    this.queue(edit);
    if (this.previews && this.outbox.length === 1) this.preview(edit, this.numbered);
    this.post();
  }

  // The drawing hears of the figure that the edit will give, unless the page's answer comes first.
  async preview(edit, number) {
    const address = new URL(`../../../stage-previews/${this.previews}`, import.meta.url);
    const asked = fetch(address, { method: "POST", body: JSON.stringify(edit) });
    const detail = await asked.then((answer) => answer.ok && answer.text()).catch(() => "");
    if (detail && this.outbox[0]?.number === number) dispatchEvent(new CustomEvent("preview", { detail }));
  }

  // For a drag: one request is in flight, and only the latest value waits behind it.
  stream(edit) {
    isDragging = true;
    this.queue(edit);
    if (this.outbox[0].number > this.posted) this.post();
  }

  // When a drag ends, its last value waits no longer.
  flush() {
    isDragging = false;
    if (this.numbered > this.posted) this.post();
  }

  queue(edit) {
    const last = this.outbox.at(-1);
    if (edit.gesture && last?.gesture === edit.gesture && last.number > this.posted) this.outbox.pop();
    this.outbox.push({ ...edit, gesture: edit.gesture ?? this.gesture(), number: ++this.numbered });
    this.root.toggleAttribute("data-busy", true);
  }

  post() {
    this.idleLooks = 0;
    if (!isConnected()) return;
    this.posted = this.numbered;
    // Streamlit tells Python only of a value that differs from the last.
    this.setStateValue("post", { sender: this.sender, edits: this.outbox, count: ++this.posts });
  }

  hear({ sender, number }) {
    if (sender === this.sender) this.outbox = this.outbox.filter((edit) => edit.number > number);
    if (this.outbox[0]?.number > this.posted) this.post();
    this.root.toggleAttribute("data-busy", this.isWaiting);
  }
}

// At the projector a picture fills what is left of the screen, so it hears when that changes.
function onLayout(update) {
  const main = document.querySelector('[data-testid="stMain"]');
  const observer = new ResizeObserver(() => getComputedStyle(main).getPropertyValue("--presenting") && setTimeout(update));
  for (const box of [main, main.querySelector('[data-testid="stMainBlockContainer"]')]) observer.observe(box);
  return observer;
}

// The function that Streamlit calls whenever a component's data or the theme changes.
export async function renderer(loading) {
  const [{ default: Part, ready }] = await Promise.all([loading, styled]);
  await ready;
  const mounted = new WeakMap();
  return ({ data, parentElement, setStateValue }) => {
    const update = () => mounted.get(parentElement)?.part.update(mounted.get(parentElement).data);
    if (!mounted.has(parentElement)) {
      const root = add(parentElement, "div", { className: "stage-part" });
      const link = new Link(root);
      mounted.set(parentElement, { link, part: new Part(root, link), observer: onLayout(update) });
    }
    const { link, part, observer } = Object.assign(mounted.get(parentElement), { data });
    Object.assign(link, { setStateValue, previews: data.preview });
    link.hear(data.heard);
    if (isDragging) setTimeout(() => setTimeout(update));
    else update();
    // Streamlit also calls this when newer data has overtaken this call, with the part still on show.
    return () => {
      if (parentElement.isConnected || !mounted.delete(parentElement)) return;
      part.close?.();
      observer.disconnect();
      clearInterval(link.timer);
    };
  };
}
