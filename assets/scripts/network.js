// Draws pyvis's nodes and edges with vis-network, whose source precedes this file.

const SHAPES = {
  dot: "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
  square: "M-1-1H1V1H-1Z",
  diamond: "M0-1 1 0 0 1-1 0Z",
  triangle: "M0-1.1 1.15 .9H-1.15Z",
  triangleDown: "M0 1.1 1.15-.9H-1.15Z",
  star: "M0-1.2 .3-.4 1.15-.37 .48 .16 .7 1 0 .5-.7 1-.48 .16-1.15-.37-.3-.4Z",
};
const CLICK_REACH_PX = 16;
// Below this scale a whole name would be too small to read.
const LEGIBLE = 0.75;
const views = new WeakMap();

class View {
  constructor(root, { options }) {
    this.root = root;
    this.frame = root.querySelector(".frame");
    this.nodes = new vis.DataSet();
    this.network = new vis.Network(this.frame, { nodes: this.nodes }, options);
    // vis paints the whole network again after every change. Once a frame is enough.
    const { emitter } = this.network.body;
    this.repaint = () => emitter.emit("_requestRedraw");
    emitter.off("_redraw").on("_redraw", this.repaint);
    this.frame.network = this.network;
    this.network.on("beforeDrawing", (pen) => this.drawGround(pen));
    this.network.on("afterDrawing", (pen) => {
      this.drawNames(pen);
      this.drawChosen(pen);
    });
    this.network.on("click", ({ pointer }) => this.click(pointer.canvas));
    this.network.on("resize", () => requestAnimationFrame(() => this.resized()));
    this.network.on("zoom", () => (this.moved = true));
    this.network.on("dragEnd", () => (this.moved = true));
    // A plain wheel scrolls the page. A pinch on a trackpad arrives with ctrlKey.
    const scrollPage = (event) => (event.ctrlKey || event.metaKey) || event.stopPropagation();
    this.frame.addEventListener("wheel", scrollPage, { capture: true, passive: true });
    for (const button of root.querySelectorAll("button")) {
      button.onclick = () => (button.value ? this.zoom(Number(button.value)) : this.fit());
    }
  }

  show(data, report) {
    const before = this.chosen?.[0];
    Object.assign(this, { data, report, colours: {} });
    const [ink, paper, ground] = ["text", "background", "secondary-background"].map((name) =>
      this.colour(`var(--st-${name}-color)`),
    );
    this.theme = { ink, paper, ground, font: getComputedStyle(this.root).fontFamily };
    this.frame.setAttribute("aria-label", data.description);
    this.showLegend();
    this.arrange();
    if (!this.moved) this.fit();
    else if (this.chosen[0]?.x !== before?.x) this.bringIntoView(this.chosen[0]);
    this.repaint();
  }

  // A canvas knows neither variables nor light-dark().
  colour(css) {
    if (!this.colours[css]) {
      this.frame.style.color = css;
      this.colours[css] = getComputedStyle(this.frame).color;
    }
    return this.colours[css];
  }

  paint({ css, hollow }) {
    return { background: hollow ? this.theme.paper : this.colour(css), border: this.colour(css) };
  }

  showLegend() {
    const items = Object.values(this.data.symbols).map((symbol) => {
      const item = document.createElement("li");
      item.innerHTML = '<svg viewBox="-10 -10 20 20" aria-hidden="true"><path/></svg>';
      const { background, border } = this.paint(symbol);
      const path = item.querySelector("path");
      path.setAttribute("d", SHAPES[symbol.shape]);
      Object.assign(path.style, { fill: background, stroke: border, scale: Math.min(symbol.size, 7) });
      item.append(symbol.label);
      return item;
    });
    const title = Object.assign(document.createElement("li"), { className: "title", textContent: this.data.title });
    this.root.querySelector("ul").replaceChildren(...(this.data.title ? [title] : []), ...items);
  }

  // In a tall frame, the map stands on its end.
  arrange() {
    const { nodes, symbols, territories, chosen } = this.data;
    this.upright = this.frame.clientHeight > this.frame.clientWidth;
    const turn = (item) => (this.upright ? { ...item, x: item.y, y: item.x } : item);
    this.marks = nodes.map(turn);
    this.chosen = chosen.map(turn);
    this.territories = territories.map((one) => ({ ...turn(one), outline: one.outline.map(turn) }));
    const look = JSON.stringify([this.marks, symbols, this.theme]);
    if (look === this.look) return;
    this.look = look;
    this.nodes.remove(this.nodes.getIds().filter((id) => id >= nodes.length));
    this.nodes.update(
      this.marks.map(({ id, x, y, group }) => {
        const { shape, size, hollow } = symbols[group];
        return { id, x, y, shape, size, borderWidth: hollow ? 1 : 0, color: this.paint(symbols[group]) };
      }),
    );
  }

  resized() {
    if (!this.data || !this.root.isConnected) return;
    this.arrange();
    if (!this.moved) this.fit();
  }

  fit() {
    const points = [...this.marks, ...this.territories.flatMap((one) => one.outline)];
    const [xs, ys] = ["x", "y"].map((axis) => points.map((point) => point[axis]));
    const middle = (values) => (Math.max(...values) + Math.min(...values)) / 2;
    const span = (values) => Math.max(...values) - Math.min(...values) + 12;
    const scale = Math.min(this.frame.clientWidth / span(xs), this.frame.clientHeight / span(ys));
    this.moved = false;
    if (scale > 0) this.network.moveTo({ position: { x: middle(xs), y: middle(ys) }, scale });
  }

  zoom(factor) {
    this.moved = true;
    const { x, y } = this.chosen[0] ?? this.network.getViewPosition();
    this.network.moveTo({ position: { x, y }, scale: this.network.getScale() * factor });
  }

  bringIntoView(mark) {
    if (!mark) return;
    const { x, y } = this.network.canvasToDOM(mark);
    if (x < 0 || y < 0 || x > this.frame.clientWidth || y > this.frame.clientHeight) this.zoom(1);
  }

  // The nearest woman, since a dot is smaller than a fingertip.
  click({ x, y }) {
    const away = (mark) => Math.hypot(mark.x - x, mark.y - y);
    const nearest = [...this.chosen, ...this.marks].reduce((best, mark) => (away(mark) < away(best) ? mark : best));
    if (!nearest.label || away(nearest) * this.network.getScale() > CLICK_REACH_PX) return;
    this.report("click", { label: nearest.label, time: Date.now() });
  }

  // The links are one path: vis would make an object, and a stroke, of each.
  drawGround(pen) {
    if (!this.data) return;
    const pixel = 1 / this.network.getScale();
    const [borders, links] = [new Path2D(), new Path2D()];
    for (const { outline } of this.territories) {
      outline.forEach(({ x, y }, corner) => (corner ? borders.lineTo(x, y) : borders.moveTo(x, y)));
      borders.closePath();
    }
    for (const { from, to } of this.data.edges) {
      links.moveTo(this.marks[from].x, this.marks[from].y);
      links.lineTo(this.marks[to].x, this.marks[to].y);
    }
    pen.save();
    Object.assign(pen, { fillStyle: this.theme.ground }).fill(borders);
    Object.assign(pen, { strokeStyle: this.theme.ink, globalAlpha: 0.13, lineWidth: 0.7 * pixel }).stroke(links);
    Object.assign(pen, { globalAlpha: 0.6, lineWidth: 1.3 * pixel, lineJoin: "round" }).stroke(borders);
    pen.restore();
  }

  drawNames(pen) {
    if (!this.data) return;
    const scale = this.network.getScale();
    const isBrief = this.upright || scale < LEGIBLE;
    const size = isBrief ? 12 / scale : Math.min(13, 18 / scale);
    for (const { x, y, lines, brief } of this.territories) {
      const shown = isBrief ? brief : lines;
      shown.forEach((line, at) => {
        const down = (at - (shown.length - 1) / 2) * size * 1.16;
        this.write(pen, line, x, y + down, size, at < shown.length - 1 ? 650 : 400);
      });
    }
  }

  write(pen, text, x, y, size, weight, [ink, halo] = [this.theme.ink, this.theme.ground]) {
    pen.save();
    Object.assign(pen, { font: `${weight} ${size}px ${this.theme.font}`, textAlign: "center", textBaseline: "middle" });
    Object.assign(pen, { strokeStyle: halo, lineWidth: size / 2, lineJoin: "round" }).strokeText(text, x, y);
    Object.assign(pen, { fillStyle: ink }).fillText(text, x, y);
    pen.restore();
  }

  drawChosen(pen) {
    const [her, ...others] = this.chosen ?? [];
    if (!her) return;
    const { ink, paper } = this.theme;
    const pixel = 1 / this.network.getScale();
    const radius = Math.max(13, 11 * pixel);
    const ring = ({ x, y }, size, width) => {
      pen.beginPath();
      pen.arc(x, y, size, 0, 2 * Math.PI);
      Object.assign(pen, { fillStyle: paper }).fill();
      Object.assign(pen, { strokeStyle: ink, lineWidth: width * pixel }).stroke();
    };
    const mark = ({ x, y, symbol }) => {
      const shape = new Path2D();
      shape.addPath(new Path2D(SHAPES[symbol.shape]), new DOMMatrix().translate(x, y).scale(symbol.size));
      const { background, border } = this.paint(symbol);
      Object.assign(pen, { fillStyle: background }).fill(shape);
      Object.assign(pen, { strokeStyle: border, lineWidth: pixel }).stroke(shape);
    };
    pen.save();
    pen.beginPath();
    for (const other of others) {
      pen.moveTo(her.x, her.y);
      pen.lineTo(other.x, other.y);
    }
    Object.assign(pen, { strokeStyle: ink, lineWidth: pixel }).stroke();
    for (const other of others) {
      ring(other, other.symbol.size + 2, 1);
      mark(other);
    }
    ring(her, radius, 2.5);
    mark(her);
    pen.restore();
    // Towards the middle, so that the name stays in the frame.
    const [x, y] = [her.x - Math.sign(her.x) * 20 * pixel, her.y - Math.sign(her.y || 1) * (radius + 13 * pixel)];
    this.write(pen, her.name, x, y, 14 * pixel, 700, [paper, ink]);
  }
}

export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".network");
  if (!views.has(root)) views.set(root, new View(root, data));
  views.get(root).show(data, setStateValue);
  return () => {
    views.get(root)?.network.destroy();
    views.delete(root);
  };
}
