// Keeps the visitor's work in this tab's storage, and hands it back to a new session.
const SLOTS = ["large", "small"];
const read = (slot) => JSON.parse(sessionStorage.getItem(`markov-lab ${slot}`));
let found = {};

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
