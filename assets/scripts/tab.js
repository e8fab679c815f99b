// A tab remembers two random names, its own and its work's, so that a reload can find them. No value is stored.
export default function ({ data, setStateValue }) {
  const earlier = JSON.parse(sessionStorage.getItem("gravida-tab"));
  if (earlier && ![data.tab, data.after].includes(earlier.tab)) setStateValue("earlier", { ...earlier, asker: data.tab });
  else sessionStorage.setItem("gravida-tab", JSON.stringify({ tab: data.tab, work: data.work }));
}
