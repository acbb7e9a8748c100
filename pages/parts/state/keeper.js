// Keeps the visitor's work in this tab's storage, and hands it back to a new session.
const SLOTS = ["large", "small"];
const read = (slot) => JSON.parse(sessionStorage.getItem(`markov-lab ${slot}`));
let found = {};

// A field sends its text only when it is left. So the one in use at a reload is typed in again.
const FIELDS = 'textarea, input:is([type="text"], [type="number"], :not([type])):not([role="combobox"])';
const RETYPING_TRIES = 100;
const named = (label) => [...document.querySelectorAll(FIELDS)].filter((field) => field.ariaLabel === label);
let unsent = performance.getEntriesByType("navigation")[0].type === "reload" && read("unsent");

addEventListener("pagehide", () => {
  const field = document.activeElement;
  const at = named(field.ariaLabel).indexOf(field);
  sessionStorage.removeItem("markov-lab unsent");
  if (at >= 0) sessionStorage.setItem("markov-lab unsent", JSON.stringify([field.ariaLabel, at, field.value]));
});

function retype([label, at, text], triesLeft) {
  const field = document.querySelector('[data-test-script-state="notRunning"]') && named(label)[at];
  if (!field) return triesLeft && setTimeout(retype, 200, [label, at, text], triesLeft - 1);
  if (field.value === text) return;
  field.focus();
  field.select();
  document.execCommand("insertText", false, text); // React does not hear a value that is merely set.
}

export default function ({ data, setStateValue }) {
  if (found.session !== data.session) {
    const [large, small] = SLOTS.map(read);
    const parts = { ...large?.parts, ...small?.parts };
    found = { session: data.session, secret: small?.secret, parts };
  }
  if (found.secret && !data.restored) {
    // Until the server has it, what the tab holds outranks the opening example.
    if (data.slot === "small") setStateValue("kept", found);
    return;
  }
  if (unsent) retype(unsent, RETYPING_TRIES);
  unsent = null;
  const write = (parts) =>
    sessionStorage.setItem(`markov-lab ${data.slot}`, JSON.stringify({ secret: data.secret, parts }));
  try {
    write(data.parts);
  } catch {
    // The tab is full. A blank part makes the server say so, should it ever be needed.
    write(Object.fromEntries(Object.keys(data.parts).map((key) => [key, ""])));
  }

  // Once a link is open, a reload should bring the visitor's edits, not the link again.
  // Replacing the address adds no history entry, so Back still works.
  const url = new URL(location.href);
  if (url.searchParams.has(data.parameter)) {
    url.searchParams.delete(data.parameter);
    history.replaceState(history.state, "", url);
  }
}
