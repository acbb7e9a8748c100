// Keeps the visitor's chain in this tab's storage, and hands it back to a new session.
const STORAGE_KEY = "markov-lab";
let greetedSession = null;

export default function ({ data, setStateValue }) {
  if (data.session !== greetedSession) {
    greetedSession = data.session;
    const packed = sessionStorage.getItem(STORAGE_KEY);
    if (packed) setStateValue("kept", { session: data.session, packed });
  }
  if (data.packed === "") sessionStorage.removeItem(STORAGE_KEY);
  else if (data.packed) sessionStorage.setItem(STORAGE_KEY, data.packed);

  // Once a link is open, a reload should bring the visitor's edits, not the link again.
  // Replacing the address adds no history entry, so Back still works.
  const url = new URL(location.href);
  if (url.searchParams.has(data.parameter)) {
    url.searchParams.delete(data.parameter);
    history.replaceState(history.state, "", url);
  }
}
