// A tab remembers two random names, its own and its work's, so that a reload can find them. No value is stored.
let watcher;

export default function ({ data, setStateValue, setTriggerValue }) {
  const earlier = JSON.parse(sessionStorage.getItem("gravida-tab"));
  if (earlier && ![data.tab, data.after].includes(earlier.tab)) setStateValue("earlier", { ...earlier, asker: data.tab });
  else sessionStorage.setItem("gravida-tab", JSON.stringify({ tab: data.tab, work: data.work }));

  // Streamlit draws nothing when a restarted server is back, so her next click would meet no work and be lost.
  const [app, state] = [document.querySelector(".stApp"), "data-test-connection-state"];
  watcher?.disconnect();
  watcher = new MutationObserver(() => app.getAttribute(state) === "CONNECTED" && setTriggerValue("reconnected", true));
  watcher.observe(app, { attributeFilter: [state] });
}
