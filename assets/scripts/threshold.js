// Shows one row of a table that Python made. The markup names what each of its parts shows:
// data-text and data-slider name columns, data-rule a rule that a form asks for, and data-unit its unit.

const explorers = new WeakMap();

export default function (component) {
  const root = component.parentElement.querySelector(".explorer");
  if (!explorers.has(root)) explorers.set(root, explorer(root));
  explorers.get(root)(component);
}

function explorer(root) {
  const parts = (kind) => [...root.querySelectorAll(`[data-${kind}]`)];
  const [sliders, forms] = ["slider", "rule"].map(parts);
  const slots = parts("text").map((element) => ({
    element,
    name: element.dataset.text,
    fold: element.closest("details"),
    // Changing a text node costs less than replacing it.
    node: element.matches("input") ? null : element.appendChild(new Text()),
  }));
  const [figure, marker, presets] = ["figure", ".marker", ".presets"].map((part) => root.querySelector(part));
  let component, lookup, shown;
  let chart = "roc";
  let turn = 0;
  let dragged = null; // the threshold under a thumb that has not been let go
  let typing = null; // the box that holds text not yet sent

  function write(textOf) {
    for (const { element, name, fold, node } of slots) {
      const text = textOf(name);
      if (text === undefined || element === typing || fold?.open === false) continue;
      change(node ?? element, node ? "data" : "value", text);
    }
  }

  function show(rows, row) {
    shown = [rows, row];
    write((name) => rows.texts[name]?.[row] ?? rows.captions[name]);
    for (const slider of sliders) {
      const input = slider.querySelector("input");
      change(input, "valueAsNumber", rows.thumbs[slider.dataset.slider][row]);
      input.ariaValueText = slider.querySelector("p").textContent.trim().replace(/\s+/g, " ");
    }
    const { x, y, outside } = rows.markers[chart];
    marker.style.translate = `${x[row]}cqw ${y[row]}cqh`;
    marker.classList.toggle("outside", outside[row]);
    for (const button of root.querySelectorAll("button")) {
      const active = button.form ? button.form.dataset.rule === rows.rule : button.active && rows !== lookup.rows;
      change(button, "ariaPressed", String(active));
    }
  }

  function draw() {
    for (const slider of sliders) {
      const { rows, ticks } = lookup.sliders[slider.dataset.slider];
      slider.querySelector("input").max = rows.length - 1;
      drawTicks(slider.querySelector(".ticks"), ticks);
    }
    drawChart(figure, lookup.charts[chart]);
  }

  function drawPresets(offered) {
    // Buttons are kept, so that one that was just pressed keeps the keyboard's focus.
    const buttons = offered.map(({ label, share, does, active }, place) =>
      Object.assign(presets.children[place] ?? presets.appendChild(document.createElement("button")), {
        textContent: `As many as the ${label}${active ? ` (it ${does})` : ""}`,
        title: `Flag as many women as the ${label} does`,
        active,
        onclick: () => send({ share, label }),
      }),
    );
    while (presets?.children.length > buttons.length) presets.lastChild.remove();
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
      send({ rule: form.dataset.rule, typed: (box?.value ?? "") + (form.dataset.unit ?? "") });
    };
    // Text that was typed and then put back fires no change either.
    if (box) box.onblur = () => (typing = null);
  }

  for (const tab of root.querySelectorAll(".tabs input")) {
    tab.onchange = () => {
      chart = tab.value;
      draw();
      show(...shown);
    };
  }

  for (const fold of root.querySelectorAll("details")) fold.ontoggle = () => show(...shown);

  return (latest) => {
    component = latest;
    const { data } = component;
    // A local explorer tells Python nothing, so a rerun with the same table must leave its thumb alone.
    if (data.local && JSON.stringify(data.lookup) === JSON.stringify(lookup)) return;
    // What the user has done since this answer was made comes first; her release brings a fresh one.
    if (dragged !== null || data.turn < turn) return;
    ({ turn, lookup } = data);
    draw();
    drawPresets(data.presets);
    show(data.chosen, 0);
    write((name) => data.texts[name]);
  };
}

function change(target, property, value) {
  if (target[property] !== value) target[property] = value;
}

function drawChart(figure, { name, series, x_title, y_title, x_ticks, y_ticks }) {
  const part = (selector) => figure.querySelector(selector);
  part(".plot").ariaLabel = `${name}, with a point at the threshold`;
  part(".x-title").textContent = x_title;
  part(".y-title").textContent = y_title;
  drawTicks(part(".x"), x_ticks);
  drawTicks(part(".y"), y_ticks);
  const grid = [...x_ticks.map((tick) => `M${tick.percent} 0V100`), ...y_ticks.map((tick) => `M0 ${100 - tick.percent}H100`)];
  part(".grid").setAttribute("d", grid.join(""));
  part(".lines").replaceChildren(...series.filter(({ shape }) => !shape).map(stroke).reverse());
  part(".shapes").replaceChildren(...series.filter(({ shape }) => shape).map(glyph));
  part(".legend").replaceChildren(...series.map(legendEntry));
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function stroke({ points, color, dash, width }) {
  return svg("polyline", { points, stroke: color, "stroke-width": width, class: dash });
}

function glyph({ points, color, shape }) {
  const [x, y] = points.split(",");
  return svg("text", { x: `${x}%`, y: `${y}%`, fill: color }, shape);
}

function legendEntry(series) {
  const key = series.shape ? glyph({ ...series, points: "50,50" }) : stroke({ ...series, points: "0,7 26,7" });
  const entry = document.createElement("li");
  entry.append(svg("svg", { width: 26, height: 14 }, key), series.label);
  return entry;
}

function drawTicks(axis, ticks) {
  const marks = ticks.map(({ percent, label }) => {
    const mark = Object.assign(document.createElement("span"), { textContent: label });
    mark.style.setProperty("--at", `${percent}%`);
    return mark;
  });
  axis.replaceChildren(...marks);
}
