// Keeps the visitor's work in this tab's storage, and hands it back to a new session.
const STORAGE_KEY = "markov-lab";
let greetedSession = null;

export default function ({ data, setStateValue }) {
  const stored = JSON.parse(sessionStorage.getItem(STORAGE_KEY));
  if (data.session !== greetedSession) {
    greetedSession = data.session;
    if (stored) setStateValue("kept", { session: data.session, slots: stored });
  }
  if (Object.keys(data.slots).length) {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ ...stored, ...data.slots }));
  }

  // Once a link is open, a reload should bring the visitor's edits, not the link again.
  // Replacing the address adds no history entry, so Back still works.
  const url = new URL(location.href);
  if (url.searchParams.has(data.parameter)) {
    url.searchParams.delete(data.parameter);
    history.replaceState(history.state, "", url);
  }
}
