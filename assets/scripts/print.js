// Prints a page that Python wrote, from a hidden frame, so that nothing is saved or given an address.
export default function ({ data, parentElement }) {
  const frame = parentElement.querySelector("iframe");
  if (frame.srcdoc !== data) frame.srcdoc = data;
  parentElement.querySelector("button").onclick = () => frame.contentWindow.print();
}
