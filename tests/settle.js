// Gives a tab `settled()`, which is true when the page has nothing more to ask, hear or draw.
//
// Streamlit's own mark says "notRunning" between a click and the start of its run, so this listens
// to the socket as well. The numbers are those of the fields of its BackMsg and ForwardMsg.
window.settled ??= (() => {
  const [RERUN, UPLOAD, STARTED, FINISHED, EARLY_FOR_RERUN] = [11, 16, 4, 6, 2];

  // A message's kind, which follows its hash and metadata, and its value if that is a number.
  function kindOf(message) {
    const bytes = ArrayBuffer.isView(message) ? message : new Uint8Array(message);
    let at = 0;
    const number = () => (bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * number());
    for (;;) {
      const [kind, value] = [number() >> 3, number()];
      if (kind > 2) return [kind, value];
      at += value;
    }
  }

  // A run does not say which request it answers, so each request waits for the last one's to start.
  const send = WebSocket.prototype.send;
  let socket, unstarted = [], isRunning = false, isUploading = false;
  function hear({ data }) {
    const [kind, value] = kindOf(data);
    if (kind === FINISHED) isRunning = value === EARLY_FOR_RERUN;
    if (kind !== STARTED) return;
    isRunning = true;
    unstarted.shift();
    if (unstarted.length) send.call(socket, unstarted[0]);
  }
  WebSocket.prototype.send = function (message) {
    if (this !== socket) {
      [socket, unstarted] = [this, []];
      socket.addEventListener("message", hear);
    }
    const [kind] = kindOf(message);
    if (kind === UPLOAD || kind === RERUN) isUploading = kind === UPLOAD;
    if (kind !== RERUN || unstarted.push(message.slice()) === 1) send.call(this, message);
  };

  // The keeper stores a new secret once the server has been given what the tab held.
  const secret = () => JSON.parse(sessionStorage.getItem("markov-lab small"))?.secret;
  const isNew = document.readyState === "loading" && location.protocol.startsWith("http");
  const heldBefore = isNew ? secret() : undefined;

  const isIdle = () =>
    !(unstarted.length || isRunning || isUploading) &&
    document.querySelector('[data-test-script-state="notRunning"] .page-title') &&
    document.querySelector('[data-test-connection-state="CONNECTED"]') &&
    !document.querySelector('[data-testid="stSkeleton"], [data-stale="true"], [data-busy]') &&
    !document.querySelector('[data-testid="stBidiComponentRegular"]:not(:has(.stage-part))') &&
    document.fonts.status === "loaded" &&
    secret() !== heldBefore;

  // A control sends from a timer that is set when it is drawn. One set after a frame runs later.
  const nextTurn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return async (patience) => {
    const deadline = performance.now() + patience;
    for (let turns = 0; turns < 3; turns = isIdle() ? turns + 1 : 0) {
      if (performance.now() > deadline) return false;
      await (isIdle() ? nextTurn() : new Promise((done) => setTimeout(done, 15)));
    }
    return true;
  };
})();
