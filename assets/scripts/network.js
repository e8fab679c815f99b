// Draws pyvis's nodes and edges with vis-network, whose source precedes this file.

const SHAPES = {
  dot: "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
  triangle: "M0-1.1 1.15 .9H-1.15Z",
  star: "M0-1.2 .3-.4 1.15-.37 .48 .16 .7 1 0 .5-.7 1-.48 .16-1.15-.37-.3-.4Z",
};
const CLICK_REACH_PX = 16;
const views = new WeakMap();

function paint(symbol, theme) {
  return {
    background: symbol.hollow ? theme.paper : symbol.colour,
    border: symbol.ringed ? theme.ink : symbol.colour,
  };
}

function legendItem(symbol, theme) {
  const item = document.createElement("li");
  item.innerHTML = '<svg viewBox="-16 -16 32 32" aria-hidden="true"><path/></svg>';
  const { background, border } = paint(symbol, theme);
  const path = item.querySelector("path");
  path.setAttribute("d", SHAPES[symbol.shape]);
  Object.assign(path.style, { fill: background, stroke: border, scale: Math.min(symbol.size * 1.1, 11) });
  item.append(symbol.label);
  return item;
}

class View {
  constructor(root, { height, options }) {
    this.root = root;
    this.frame = root.querySelector(".frame");
    this.frame.style.height = `${height}px`;
    this.nodes = new vis.DataSet();
    this.network = new vis.Network(this.frame, { nodes: this.nodes }, options);
    // vis paints the whole network again after every change. Once a frame is enough.
    const { emitter } = this.network.body;
    this.repaint = () => emitter.emit("_requestRedraw");
    emitter.off("_redraw").on("_redraw", this.repaint);
    this.frame.network = this.network;
    this.network.on("beforeDrawing", (pen) => this.drawLinks(pen));
    this.network.on("afterDrawing", (pen) => this.drawChosen(pen));
    this.network.on("click", ({ pointer }) => this.click(pointer.canvas));
    this.network.on("resize", () => this.moved || requestAnimationFrame(() => this.fit()));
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
    const style = getComputedStyle(this.root);
    const [ink, paper] = ["text", "background"].map((name) => style.getPropertyValue(`--st-${name}-color`).trim());
    const before = this.data;
    Object.assign(this, { data, report, theme: { ink, paper }, chosen: data.chosen });
    this.frame.setAttribute("aria-label", data.description);
    this.root.classList.toggle("still", !data.explorable);
    this.root.querySelector("ul").replaceChildren(...data.legend.map((symbol) => legendItem(symbol, this.theme)));

    const look = JSON.stringify([data.nodes, data.symbols, ink]);
    if (look !== this.look) this.restyle();
    this.look = look;
    if (!before || !data.explorable) this.fit();
    else if (data.chosen[0] !== before.chosen[0]) this.bringIntoView(data.nodes[data.chosen[0]]);
    this.repaint();
  }

  restyle() {
    const { nodes, symbols } = this.data;
    const styled = nodes.map(({ id, x, y, shape, group }) => {
      const symbol = symbols[group];
      // In screen pixels, whatever the zoom.
      const borderWidth = symbol.ringed || symbol.hollow ? 1 : 0;
      return { id, x, y, shape, size: symbol.size, borderWidth, color: paint(symbol, this.theme) };
    });
    this.nodes.remove(this.nodes.getIds().filter((id) => id >= nodes.length));
    this.nodes.update(styled);
  }

  fit() {
    const [xs, ys] = ["x", "y"].map((axis) => this.data.nodes.map((node) => node[axis]));
    const middle = (values) => (Math.max(...values) + Math.min(...values)) / 2;
    const span = (values) => Math.max(...values) - Math.min(...values) + 50;
    const scale = Math.min(this.frame.clientWidth / span(xs), this.frame.clientHeight / span(ys), 1.2);
    this.moved = false;
    if (scale > 0) this.network.moveTo({ position: { x: middle(xs), y: middle(ys) }, scale });
  }

  zoom(factor) {
    this.moved = true;
    const position = this.data.nodes[this.chosen[0]] ?? this.network.getViewPosition();
    this.network.moveTo({ position: { x: position.x, y: position.y }, scale: this.network.getScale() * factor });
  }

  bringIntoView(node) {
    if (!node) return;
    const { x, y } = this.network.canvasToDOM(node);
    if (x < 0 || y < 0 || x > this.frame.clientWidth || y > this.frame.clientHeight) this.zoom(1);
  }

  // The nearest woman, since a dot is smaller than a fingertip.
  click({ x, y }) {
    const away = (node) => Math.hypot(node.x - x, node.y - y);
    const nearest = this.data.nodes.reduce((best, node) => (away(node) < away(best) ? node : best));
    if (away(nearest) * this.network.getScale() > CLICK_REACH_PX) return;
    if (nearest.id !== this.chosen[0]) this.chosen = [nearest.id];
    this.repaint();
    this.report("click", { node: nearest.id, time: Date.now() });
  }

  // As one path: vis would make an object, and a stroke, of each.
  drawLinks(pen) {
    const { nodes, edges, options } = this.data;
    const { width, color } = options.edges;
    pen.save();
    pen.beginPath();
    for (const { from, to } of edges) {
      pen.moveTo(nodes[from].x, nodes[from].y);
      pen.lineTo(nodes[to].x, nodes[to].y);
    }
    const lineWidth = Math.max(width, 0.6 / this.network.getScale());
    Object.assign(pen, { strokeStyle: color.color, globalAlpha: color.opacity, lineWidth }).stroke();
    pen.restore();
  }

  drawChosen(pen) {
    const [her, ...others] = (this.chosen ?? []).map((id) => this.data.nodes[id]);
    if (!her) return;
    const pixel = 1 / this.network.getScale();
    const radius = Math.max(18, 11 * pixel);
    pen.save();
    pen.beginPath();
    pen.arc(her.x, her.y, radius, 0, 2 * Math.PI);
    for (const other of others) {
      // From the ring, so that her own mark stays visible.
      const start = Math.min(1, radius / Math.hypot(other.x - her.x, other.y - her.y));
      pen.moveTo(her.x + start * (other.x - her.x), her.y + start * (other.y - her.y));
      pen.lineTo(other.x, other.y);
    }
    Object.assign(pen, { font: `600 ${13 * pixel}px sans-serif`, textAlign: "center", lineJoin: "round" });
    Object.assign(pen, { strokeStyle: this.theme.paper, lineWidth: 5 * pixel }).stroke();
    Object.assign(pen, { strokeStyle: this.theme.ink, fillStyle: this.theme.paper, lineWidth: 2 * pixel }).stroke();
    const [width, foot] = [pen.measureText(her.label).width + 6 * pixel, her.y - radius - 2 * pixel];
    pen.fillRect(her.x - width / 2, foot - 17 * pixel, width, 17 * pixel);
    Object.assign(pen, { fillStyle: this.theme.ink }).fillText(her.label, her.x, foot - 4 * pixel);
    pen.restore();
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
