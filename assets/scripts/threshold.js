// The Threshold page's controls. It follows drawing.js.
// data-rule names the rule that a box asks for, and data-unit its unit.

export default component((root) => {
  const view = drawing(root);
  const part = (selector) => root.querySelector(selector);
  const [selector, target, overlay, others] = ["select", ".target input", ".overlay input", ".others"].map(part);
  let latest, data, shown;
  let dragged = null; // the threshold under a thumb that has not been let go
  let turn = 0;
  let unanswered = [];

  // Streamlit may pass on only the last of several quick messages, so each repeats those before it.
  function send(request) {
    dragged = view.typing = null;
    unanswered.push({ ...request, turn: ++turn });
    latest.setStateValue("requests", [...unanswered]);
  }

  function show(rows, row) {
    shown = [rows, row];
    view.show(rows, row);
    const atStop = rows === data.lookup.rows;
    for (const [index, { figures, moving }] of data.compared.entries()) {
      const slots = others.rows[index].querySelectorAll("td[data-text], td [data-text]");
      fill(slots, (name) => (atStop && moving[name]?.[row]) || figures[name]);
    }
    change(selector, "selectedIndex", atStop ? 0 : data.settings.findIndex(({ active }) => active));
    const aim = data.settings[selector.selectedIndex].target;
    target.parentElement.classList.toggle("unused", !aim);
    if (view.typing !== target) change(target, "value", aim);
  }

  function draw() {
    const { lookup, compared, settings, problem } = data;
    view.draw(lookup, overlay.checked ? [] : lookup.other_models);
    overlay.parentElement.hidden = lookup.other_models.length === 0;
    // Options are kept, so that a list that is open stays so.
    selector.length = settings.length;
    for (const [index, { label }] of settings.entries()) change(selector.options[index], "text", label);
    others.replaceChildren(...compared.map(comparedRow));
    const pins = compared.map(({ pin }) => pin).filter(Boolean);
    // The other curves weigh each threshold at its own cost ratio, and so would disagree with the table.
    part(".pins").hidden = view.chart !== "roc";
    part(".pins").replaceChildren(...pins.map(({ markers }) => place(element("i"), markers.roc, 0)));
    part(".along").append(...pins.map(({ at }) => element("i", { style: `--at: ${at[0]}%` })));
    part(".about-pins").hidden = pins.length === 0;
    part(".problem").textContent = problem;
  }

  function comparedRow({ label, pin }) {
    const row = part(".now tr").cloneNode(true);
    row.cells[0].textContent = label;
    if (pin) {
      const unpin = () => {
        part(".pin").focus({ preventScroll: true });
        send({ unpin: pin.thresholds[0] });
      };
      const use = () => send({ threshold: pin.thresholds[0] });
      row.cells[0].replaceChildren(
        element("button", { textContent: label, title: "Go back to this threshold", onclick: use }),
        element("button", { textContent: "×", title: "Remove", ariaLabel: `Remove ${label}`, onclick: unpin }),
      );
    }
    return row;
  }

  for (const slider of view.sliders) {
    slider.oninput = () => {
      dragged = data.lookup.rows.thresholds[slider.valueAsNumber];
      view.typing = null;
      show(data.lookup.rows, slider.valueAsNumber);
    };
    // A thumb that is dragged away and back again fires no change.
    slider.onchange = slider.onpointerup = slider.onpointercancel = () => {
      if (dragged !== null) send({ threshold: dragged });
    };
  }

  for (const box of [target, ...root.querySelectorAll("[data-rule]")]) {
    box.oninput = () => (view.typing = box);
    box.onchange = () => {
      const rule = box.dataset.rule ?? data.settings[selector.selectedIndex].request.rule;
      send({ rule, typed: box.value + (box.dataset.unit ?? "") });
    };
    // Text that was typed and then put back fires no change either.
    box.onblur = () => (view.typing = null);
  }

  selector.onchange = () => {
    const [rows, row] = shown;
    send(selector.selectedIndex ? data.settings[selector.selectedIndex].request : { threshold: rows.thresholds[row] });
  };
  part(".pin").onclick = () => send({ pin: true });
  part("details").ontoggle = () => show(...shown);
  part(".panel").onchange = () => {
    view.chart = part(".tabs :checked").value;
    draw();
    show(...shown);
  };

  return (answer) => {
    latest = answer;
    unanswered = unanswered.filter((request) => request.turn > answer.data.turn);
    // What the user has done since this answer was made comes first; her release brings a fresh one.
    if (dragged !== null || unanswered.length) return;
    ({ data } = answer);
    turn = Math.max(turn, data.turn);
    draw();
    show(data.chosen, 0);
  };
});
