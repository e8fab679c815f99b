// On a unit's server: tells it that she is there, and clears the screen when it says that her session is over.
const WARNING_SECONDS = 60;
// These take data out of the page without asking the server, so its audit log must be told.
const EXPORTS = {
  picture: "a[download$='.png'], a[download$='.svg']",
  table: "button[aria-label='Download as CSV']",
  copy: "[data-do=copy], [data-testid=stCode] button",
};

export default function ({ data }) {
  if (document.querySelector(".signed-in")) return;
  const [bar, warning] = draw(data);
  let deadline = Date.now() + 1000 * data.idleSeconds;
  let [wasActive, lastTold] = [false, 0];

  function leave() {
    document.documentElement.replaceChildren();
    location.replace("/signed-out");
  }

  async function ask(path, method = "POST") {
    try {
      const answer = await fetch(`/session${path}`, { method, signal: AbortSignal.timeout(3000) });
      if (answer.status === 401) return leave();
      const { session, seconds_left } = await answer.json();
      // Somebody else has signed in, in another tab.
      if (session !== data.session) return leave();
      deadline = Date.now() + 1000 * seconds_left;
    } catch {
      // With no server to ask, the screen is still cleared on time.
      if (Date.now() >= deadline) leave();
    }
  }

  const app = document.querySelector(".stApp");
  const state = "data-test-connection-state";
  new MutationObserver(() => ask("", "GET")).observe(app, { attributeFilter: [state] });

  // A printout and a report are frames, whose events do not reach this window.
  const watched = new WeakSet();
  function watch(view) {
    try {
      if (watched.has(view.document)) return;
    } catch {
      // A sandboxed frame cannot be watched.
      return;
    }
    watched.add(view.document);
    for (const event of ["keydown", "pointerdown", "input", "wheel"])
      view.addEventListener(event, ({ isTrusted }) => (wasActive ||= isTrusted), { capture: true, passive: true });
    view.addEventListener("beforeprint", () => ask("/exported/printout"));
    view.addEventListener("copy", () => ask("/exported/copy"), true);
    view.addEventListener("click", noteExport, true);
  }

  function noteExport(event) {
    const path = event.composedPath();
    for (const [what, control] of Object.entries(EXPORTS))
      if (path.some((node) => node.matches?.(control))) ask(`/exported/${what}`);
  }
  watch(window);
  document.addEventListener("load", ({ target }) => target.contentWindow && watch(target.contentWindow), true);

  setInterval(() => {
    const now = Date.now();
    const isNearlyOver = deadline - now < 1000 * Math.min(WARNING_SECONDS, data.idleSeconds / 2);
    warning.hidden = !isNearlyOver || wasActive;
    if (wasActive && (isNearlyOver || now - lastTold > 10_000)) {
      [wasActive, lastTold] = [false, now];
      ask("/active");
    } else if (isNearlyOver || app.getAttribute(state) !== "CONNECTED") {
      // She may be at work in another tab.
      ask("", "GET");
    }
  }, 1000);

  bar.querySelector("button").onclick = async () => {
    app.hidden = true;
    await ask("/end");
    leave();
  };
  ask("", "GET");
}

function draw({ name, style }) {
  const made = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const bar = made("div", { className: "signed-in" });
  bar.append(made("span", { textContent: name, title: name }), made("button", { textContent: "Sign out" }));
  const text = "You are about to be signed out, and the screen cleared. Press a key or click to stay.";
  const warning = made("div", { className: "signing-out", role: "alert", textContent: text, hidden: true });
  document.head.append(made("style", { textContent: style }));
  document.querySelector(".stApp").append(bar, warning);
  return [bar, warning];
}
