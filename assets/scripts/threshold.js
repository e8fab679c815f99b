// Shows one row of a table that Python made. The markup names what each of its parts shows:
// data-text, data-slider and data-chart name columns, and data-rule a rule that a form asks for.

const explorers = new WeakMap();

export default function (component) {
  const root = component.parentElement.querySelector(".explorer");
  if (!explorers.has(root)) explorers.set(root, explorer(root));
  explorers.get(root)(component);
}

function explorer(root) {
  const parts = (kind) => [...root.querySelectorAll(`[data-${kind}]`)];
  const [slots, sliders, charts, forms] = ["text", "slider", "chart", "rule"].map(parts);
  let component, lookup;
  let turn = 0;
  let dragged = null; // the threshold under a thumb that has not been let go
  let typing = null; // the box that holds text not yet sent

  function write(textOf) {
    for (const slot of slots) {
      const text = textOf(slot.dataset.text);
      const property = slot.matches("input") ? "value" : "textContent";
      if (text !== undefined && slot !== typing && slot[property] !== text) slot[property] = text;
    }
  }

  function show(rows, row) {
    write((name) => rows.texts[name]?.[row] ?? rows.captions[name]);
    for (const slider of sliders) {
      const input = slider.querySelector("input");
      input.value = rows.thumbs[slider.dataset.slider][row];
      input.ariaValueText = slider.querySelector("p").textContent.trim().replace(/\s+/g, " ");
    }
    for (const chart of charts) {
      const { x, y } = rows.markers[chart.dataset.chart];
      chart.querySelector("circle").setAttribute("cx", `${x[row]}%`);
      chart.querySelector("circle").setAttribute("cy", `${y[row]}%`);
    }
    for (const form of forms) {
      form.querySelector("button")?.setAttribute("aria-pressed", form.dataset.rule === rows.rule);
    }
  }

  function draw(lookup) {
    for (const slider of sliders) {
      const { rows, ticks } = lookup.sliders[slider.dataset.slider];
      slider.querySelector("input").max = rows.length - 1;
      drawTicks(slider.querySelector(".ticks"), ticks);
    }
    for (const chart of charts) {
      const { curve, x_ticks, y_ticks } = lookup.charts[chart.dataset.chart];
      chart.querySelector("polyline").setAttribute("points", curve);
      drawTicks(chart.querySelector(".x"), x_ticks);
      drawTicks(chart.querySelector(".y"), y_ticks);
    }
  }

  function send(request) {
    dragged = typing = null;
    if (!component.data.local) component.setStateValue("request", { ...request, turn: ++turn });
  }

  for (const slider of sliders) {
    const input = slider.querySelector("input");
    input.oninput = () => {
      const row = lookup.sliders[slider.dataset.slider].rows[input.value];
      dragged = lookup.rows.thresholds[row];
      typing = null;
      show(lookup.rows, row);
    };
    // A thumb that is dragged away and back again fires no change.
    input.onchange = input.onpointerup = input.onpointercancel = () => {
      if (dragged !== null) send({ threshold: dragged });
    };
  }

  for (const form of forms) {
    const box = form.querySelector("input");
    form.oninput = () => (typing = box);
    form.onsubmit = form.onchange = (event) => {
      event.preventDefault();
      send({ rule: form.dataset.rule, typed: box?.value ?? "" });
    };
    // Text that was typed and then put back fires no change either.
    if (box) box.onblur = () => (typing = null);
  }

  return (latest) => {
    component = latest;
    const { data } = component;
    // A local explorer tells Python nothing, so a rerun with the same table must leave its thumb alone.
    if (data.local && JSON.stringify(data.lookup) === JSON.stringify(lookup)) return;
    // What the user has done since this answer was made comes first; her release brings a fresh one.
    if (dragged !== null || data.turn < turn) return;
    ({ turn, lookup } = data);
    draw(lookup);
    show(data.chosen, 0);
    write((name) => data.texts[name]);
  };
}

function drawTicks(axis, ticks) {
  const marks = ticks.map(({ percent, label }) => {
    const mark = Object.assign(document.createElement("span"), { textContent: label });
    mark.style.setProperty("--at", `${percent}%`);
    return mark;
  });
  axis.replaceChildren(...marks);
}
