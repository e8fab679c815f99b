// Draws one row of a table that Python made, in whichever parts the markup has.
// data-text names the column that fills an element, and data-says the one that a slider speaks.

const WOMEN_IN_A_ROW = 50;
const WOMEN = Array.from({ length: 1000 }, (_, n) => `M${n % WOMEN_IN_A_ROW} ${Math.floor(n / WOMEN_IN_A_ROW)}h.001`);

// Streamlit calls a component again with each answer. `start` runs once, and returns what takes the answers.
function component(start) {
  const started = new WeakMap();
  return (latest) => {
    const root = latest.parentElement.querySelector("div:has(.track)");
    if (!started.has(root)) started.set(root, start(root));
    started.get(root)(latest);
  };
}

function drawing(root) {
  const all = (selector) => [...root.querySelectorAll(selector)];
  const [sliders, tracks, women, slots] = ["[type=range]", ".track", ".women path", "[data-text]"].map(all);
  const [figure, marker] = ["figure", ".marker"].map((part) => root.querySelector(part));

  return {
    sliders,
    chart: "roc",
    typing: null, // the box that holds text not yet sent

    draw({ rows, ticks, bars, charts }, hidden = []) {
      for (const slider of sliders) slider.max = rows.stops.length - 1;
      drawTicks(root.querySelector(".along"), ticks);
      for (const path of all("[data-bars]")) path.setAttribute("d", bars[path.dataset.bars]);
      if (figure) drawChart(figure, charts[this.chart], hidden);
    },

    show(rows, row) {
      const textOf = (name) => rows.texts[name]?.[row] ?? rows.captions[name];
      fill(slots.filter((slot) => slot !== this.typing && slot.closest("details")?.open !== false), textOf);
      for (const slider of sliders) {
        change(slider, "valueAsNumber", rows.stops[row]);
        slider.ariaValueText = textOf(slider.dataset.says);
      }
      for (const track of tracks) {
        track.style.setProperty("--at", `${rows.at[row]}%`);
        track.classList.toggle("far", rows.at[row] > 50);
      }
      if (marker) place(marker, rows.markers[this.chart], row);
      let drawn = 0;
      for (const [group, path] of women.entries()) {
        path.setAttribute("d", WOMEN.slice(drawn, (drawn += rows.women[row][group] ?? WOMEN.length)).join(""));
      }
    },
  };
}

function fill(slots, textOf) {
  for (const slot of slots) {
    const text = textOf(slot.dataset.text) ?? "";
    // Changing a text node costs less than replacing it.
    if (slot.matches("input")) change(slot, "value", text);
    else change(slot.firstChild ?? slot.appendChild(new Text()), "data", text);
  }
}

function change(target, property, value) {
  if (target[property] !== value) target[property] = value;
}

function place(marker, { x, y, outside }, row) {
  marker.style.translate = `${x[row]}cqw ${y[row]}cqh`;
  marker.classList.toggle("outside", outside[row]);
  return marker;
}

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function drawChart(figure, { name, series: every, x_title, y_title, x_ticks, y_ticks }, hidden) {
  const part = (selector) => figure.querySelector(selector);
  const series = every.filter(({ label }) => !hidden.includes(label));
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
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.append(...children);
  return shape;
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
    const mark = element("span", { textContent: label });
    mark.style.setProperty("--at", `${percent}%`);
    return mark;
  });
  axis.replaceChildren(...marks);
}
