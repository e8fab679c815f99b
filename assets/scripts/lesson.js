// Shows one of the frames that Python drew, and keeps its settings in the address. The server hears of no move.

export default function ({ parentElement, data }) {
  const part = (selector) => parentElement.querySelector(selector);
  const root = part(".lesson");
  // A rerun must leave the thumbs where they are.
  if (root.dataset.name === data.name) return;
  root.dataset.name = data.name;
  part("h2").textContent = data.question;
  part(".simulated").textContent = data.mark;
  part(".basis").textContent = data.basis;
  part(".guess").textContent = data.guess;
  root.classList.toggle("revealed", data.revealed);
  for (const [name, colour] of Object.entries(data.colours)) root.style.setProperty(`--${name}`, colour);

  const sliders = data.controls.map((control) => {
    const label = part("template").content.firstElementChild.cloneNode(true);
    const [words, input] = label.children;
    Object.assign(input, { max: control.stops.length - 1, value: control.position, oninput: show, onchange: record });
    return { ...control, label, words, input };
  });
  part(".controls").replaceChildren(...sliders.map(({ label }) => label));

  function show() {
    const address = new URL(location.pathname, location.origin);
    address.searchParams.set("lesson", data.name);
    let frame = 0;
    for (const { name, stops, labels, words, input } of sliders) {
      words.textContent = input.ariaValueText = labels[input.value];
      address.searchParams.set(name, stops[input.value]);
      frame = frame * stops.length + input.valueAsNumber;
    }
    if (root.matches(".revealed")) address.searchParams.set("answer", "shown");
    part(".frame").innerHTML = data.frames[frame];
    // The teacher's own address would lead a student to her own phone.
    if (data.host && ["127.0.0.1", "localhost"].includes(address.hostname)) address.hostname = data.host;
    part(".link").value = address;
  }

  function record() {
    history.replaceState(history.state, "", new URL(part(".link").value).search);
  }

  part(".reveal").onclick = () => {
    root.classList.add("revealed");
    show();
    record();
    // The button has gone, and a screen reader should go on with the answer.
    part(".takeaway").focus({ preventScroll: true });
  };
  part(".reset").onclick = () => {
    root.classList.remove("revealed");
    for (const { input, start } of sliders) input.value = start;
    show();
    record();
  };
  // Browsers lend no clipboard to a page on a classroom's plain HTTP, so the link is offered selected.
  part(".share").onclick = ({ target }) => {
    const link = part(".link");
    link.hidden = !link.hidden;
    target.ariaExpanded = String(!link.hidden);
    link.select();
    link.scrollIntoView({ block: "nearest" });
  };
  show();
}
